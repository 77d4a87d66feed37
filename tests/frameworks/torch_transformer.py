"""Trains a small transformer in one of the usual ways, and prints its own time for a step."""

import argparse
import time

import own_clock
import torch

parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, default=100)
parser.add_argument("--batch", type=int, default=64, help="512 makes it GPU-bound")
parser.add_argument("--accumulate", type=int, default=1, help="batches in a step")
parser.add_argument("--evaluate", type=int, default=0, help="evaluate after this many steps")
parser.add_argument("--compile", action="store_true")
parser.add_argument("--graph", action="store_true", help="replay each step as a CUDA graph")
parser.add_argument("--no-wait", action="store_true", help="do not read the loss in each step")
options = parser.parse_args()
WARM_UP = 10

torch.manual_seed(0)
layer = torch.nn.TransformerEncoderLayer(512, 8, 2048, dropout=0.0, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 6, enable_nested_tensor=False).cuda()
optimizer = torch.optim.AdamW(model.parameters(), 1e-4, capturable=options.graph)
batch = torch.randn(options.batch, 128, 512, device="cuda")
if options.compile:
    for each in model.layers:
        each.compile()


def loss_of_batch():
    with torch.autocast("cuda", dtype=torch.bfloat16, cache_enabled=False):
        return model(batch).float().square().mean()


def train():
    optimizer.zero_grad()
    for _ in range(options.accumulate):
        loss = loss_of_batch()
        loss.backward()
    optimizer.step()
    return loss.detach()


def as_a_graph(work):
    with torch.cuda.stream(torch.cuda.Stream()):
        work()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = work()

    def replay():
        graph.replay()
        return result

    return replay


def evaluate():
    torch.cuda.synchronize()
    began = time.perf_counter()
    with torch.no_grad():
        for _ in range(20):
            loss_of_batch().item()
    return time.perf_counter() - began


step = as_a_graph(train) if options.graph else train
for number in range(1, options.steps + 1):
    loss = step()
    if not options.no_wait or number in (WARM_UP, options.steps):
        loss.item()
    own_clock.tick()
    if number == WARM_UP:
        start = time.perf_counter()
    elif number > WARM_UP and options.evaluate and number % options.evaluate == 0:
        start += evaluate()
print(f"{1e3 * (time.perf_counter() - start) / (options.steps - WARM_UP):.3f} ms a step")
print(f"result: {loss.item():.4f}")
