"""Trains on short and long sequences in turn, so it changes between host-bound and GPU-bound."""

import argparse

import own_clock
import torch

parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, default=25)
parser.add_argument("--long", type=int, default=1024, help="the length of the long sequences")
options = parser.parse_args()

torch.manual_seed(0)
layer = torch.nn.TransformerEncoderLayer(768, 12, 3072, dropout=0.0, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 4, enable_nested_tensor=False).to("cuda", torch.bfloat16)
optimizer = torch.optim.SGD(model.parameters(), 1e-3)
short, long = (
    torch.randn(32, length, 768, device="cuda", dtype=torch.bfloat16)
    for length in (16, options.long)
)

for _ in range(options.steps):
    for name, batch in [("short", short)] * 3 + [("long", long)]:
        with torch.cuda.nvtx.range(name), torch.profiler.record_function(name):
            optimizer.zero_grad()
            loss = model(batch).float().square().mean()
            loss.backward()
            optimizer.step()
            result = loss.item()
    own_clock.tick()
print(f"result: {result:.4f}")
