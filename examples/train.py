"""Trains a small transformer on random data. This is the job of docs/tutorial.md.

Its kernels are so short that Python launches them more slowly than the GPU runs them.
"""

import argparse
import time
from collections.abc import Callable

import torch


def training_step() -> Callable[[], float]:
    """Gives a function that trains on one batch and returns the loss."""
    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(512, 8, 2048, dropout=0.0, batch_first=True)
    model = torch.nn.TransformerEncoder(layer, 6, enable_nested_tensor=False).cuda()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
    inputs = torch.randn(64, 128, 512, device="cuda")
    targets = torch.randn_like(inputs)

    def step() -> float:
        optimizer.zero_grad()
        with torch.autocast("cuda", dtype=torch.bfloat16):
            loss = torch.nn.functional.mse_loss(model(inputs), targets)
        loss.backward()
        optimizer.step()
        return loss.item()

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains a small transformer for 150 steps.")
    parser.add_argument("--profile", action="store_true", help="write 20 steps to trace.json")
    options = parser.parse_args()
    step = training_step()

    def train(steps: int) -> None:
        start = time.perf_counter()
        losses = [step() for _ in range(steps)]
        milliseconds = 1000 * (time.perf_counter() - start) / steps
        print(f"{steps} steps of {milliseconds:.1f} ms, loss {losses[-1]:.4f}")

    train(10)  # These load kernels and allocate memory.
    train(60)
    if options.profile:
        with torch.profiler.profile(with_stack=True) as profile:
            train(20)
    else:
        train(20)
    train(60)
    if options.profile:
        profile.export_chrome_trace("trace.json")


if __name__ == "__main__":
    main()
