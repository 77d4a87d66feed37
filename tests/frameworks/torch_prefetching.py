"""Trains a residual network while a side stream copies the next batch from pinned memory."""

import argparse

import own_clock
import torch

parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, default=120)
parser.add_argument("--batch", type=int, default=16384)
options = parser.parse_args()
WIDTH = 1024

torch.manual_seed(0)
blocks = torch.nn.ModuleList(
    torch.nn.Sequential(torch.nn.LayerNorm(WIDTH), torch.nn.Linear(WIDTH, WIDTH), torch.nn.GELU())
    for _ in range(8)
).to("cuda", torch.bfloat16)
optimizer = torch.optim.SGD(blocks.parameters(), 1e-3, momentum=0.9)
batches = [torch.randn(options.batch, WIDTH).pin_memory() for _ in range(2)]
slots = [torch.zeros(options.batch, WIDTH, device="cuda") for _ in batches]
copy_stream = torch.cuda.Stream()
main_stream = torch.cuda.current_stream()

for step in range(options.steps):
    main_stream.wait_stream(copy_stream)
    copy_stream.wait_stream(main_stream)
    with torch.cuda.stream(copy_stream):
        slots[1 - step % 2].copy_(batches[step % 2], non_blocking=True)
    optimizer.zero_grad()
    values = slots[step % 2].bfloat16()
    for block in blocks:
        values = values + block(values)
    loss = values.float().square().mean()
    loss.backward()
    optimizer.step()
    result = loss.item()
    own_clock.tick()
print(f"result: {result:.4f}")
