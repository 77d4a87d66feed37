"""Writes a made-up Kineto trace of a host-bound loop. A kernel's length tells its place."""

import json
import random

STEPS = 200
KERNELS_IN_A_STEP = 120
FILL = "fill"
RARE = "rare_check"
GEMMS = [
    "cutlass::device_kernel<cutlass::gemm::kernel::GemmUniversal<cute::tuple<int, int, int>, "
    + "cute::tuple<long, cute::C<1>, long>, " * 12
    + f"cute::C<{tile}>, cutlass::{element}, cute::identity> >"
    for tile, element in ((64, "half_t"), (128, "half_t"), (128, "bfloat16_t"))
]
BRIEF_GEMMS = [
    "device_kernel<…64…",
    "device_kernel<…128…half_t…",
    "device_kernel<…128…bfloat16_t…",
]
# Of one step. In a regular order, a few of them would pass for a step.
ORDER = random.Random(1).sample([*GEMMS, FILL] * (KERNELS_IN_A_STEP // 4), KERNELS_IN_A_STEP)


def length_at(place):
    """In microseconds, like all times here."""
    return 10 + place / 10


def write(path, launch_us):
    """The host pauses for 700 µs in the middle of each step, and once for 5 ms more."""
    events = []
    now = 1000

    def call(name, length):
        args = {"correlation": len(events) + 1}
        events.append(
            {"ph": "X", "cat": "cuda_runtime", "name": name, "pid": 9, "tid": 9}
            | {"ts": now, "dur": length, "args": args}
        )
        return args

    def launch(name, length):
        args = call("cudaLaunchKernel", 4)
        args = args | {"device": 0, "stream": 7, "grid": [132, 1, 1], "block": [384, 1, 1]}
        events.append(
            {"ph": "X", "cat": "kernel", "name": name, "pid": 0, "tid": 7}
            | {"ts": now + 6, "dur": length, "args": args}
        )

    for step in range(STEPS):
        for place, name in enumerate(ORDER):
            if place == KERNELS_IN_A_STEP // 2:
                now += 5700 if step == 150 else 700
            launch(name, length_at(place))
            now += launch_us
        if step == 170:
            launch(RARE, 1)
            now += launch_us
        call("cudaDeviceSynchronize", 5)
        now += 10
    path.write_text(json.dumps({"schemaVersion": 1, "traceEvents": events}))
