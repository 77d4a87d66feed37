"""Serves a small transformer on a port of this machine, or with --client asks it 200 times."""

import socket
import sys

ADDRESS = ("127.0.0.1", 18765)
REQUESTS = 200


def ask():
    with socket.create_connection(ADDRESS) as server:
        answers = server.makefile()
        for number in range(REQUESTS):
            server.sendall(f"{number}\n".encode())
            answer = answers.readline()
    print("result:", answer.strip())


def serve():
    import own_clock
    import torch

    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    layer = torch.nn.TransformerEncoderLayer(256, 8, 1024, batch_first=True, device="cuda")
    model = torch.nn.TransformerEncoder(layer, 24, enable_nested_tensor=False).eval()

    def answer(number):
        return model(torch.full((1, 32, 256), number / REQUESTS).cuda()).std().item()

    answer(0)
    with socket.create_server(ADDRESS) as listener:
        print("listening", flush=True)
        while True:
            with listener.accept()[0] as client:
                for request in client.makefile():
                    client.sendall(f"{answer(int(request)):.4f}\n".encode())
                    own_clock.tick()


try:
    (ask if "--client" in sys.argv else serve)()
except KeyboardInterrupt:
    pass
