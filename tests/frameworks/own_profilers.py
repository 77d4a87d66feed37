"""A loop that can turn its framework's profiler on, and prints its own time for a step."""

import argparse
import statistics
import tempfile
import time

import own_clock

parser = argparse.ArgumentParser()
parser.add_argument("profiler", choices=["torch", "jax", "proton"])
parser.add_argument("--steps", type=int, default=600)
parser.add_argument("--window", type=int, nargs=2, default=[200, 300], metavar=("FIRST", "END"))
parser.add_argument("--profile", action="store_true")
options = parser.parse_args()
LAYERS = 20
WARM_UP = 20


def in_torch(folder):
    import torch

    model = torch.nn.Sequential(*[torch.nn.Linear(256, 256) for _ in range(LAYERS)]).cuda()
    batch = torch.randn(64, 256, device="cuda")

    def step():
        model(batch).sum().backward()
        torch.cuda.synchronize()

    if options.profiler == "proton":
        from triton import profiler as proton

        return step, lambda: proton.start(f"{folder}/profile"), proton.finalize
    session = torch.profiler.profile()
    return step, session.start, session.stop


def in_jax(folder):
    import jax

    layer = jax.jit(lambda values: jax.numpy.tanh(values @ values))
    batch = jax.numpy.ones((256, 256))

    def step():
        values = batch
        for _ in range(LAYERS):
            values = layer(values)
        values.sum().item()

    return step, lambda: jax.profiler.start_trace(folder), jax.profiler.stop_trace


with tempfile.TemporaryDirectory() as output:
    step, start, stop = (in_jax if options.profiler == "jax" else in_torch)(output)
    first, end = options.window
    times = []
    for number in range(options.steps):
        if options.profile and number in (first, end):
            (start if number == first else stop)()
        began = time.perf_counter()
        step()
        times.append(time.perf_counter() - began)
        own_clock.tick()
parts = {"before": times[WARM_UP:first], "in": times[first:end], "after": times[end:]}
print(*(f"{name} {1e3 * statistics.mean(part):.3f} ms" for name, part in parts.items() if part))
