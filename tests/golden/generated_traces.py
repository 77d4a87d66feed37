"""Small Kineto traces that are made up, not recorded. Times are in microseconds."""

from __future__ import annotations

import json
from pathlib import Path

GPU = {
    "id": 0,
    "name": "Generated GPU",
    "numSms": 132,
    "computeMajor": 9,
    "computeMinor": 0,
    "maxThreadsPerBlock": 1024,
    "maxThreadsPerMultiprocessor": 2048,
    "regsPerBlock": 65536,
    "regsPerMultiprocessor": 65536,
    "warpSize": 32,
    "sharedMemPerBlock": 49152,
    "sharedMemPerMultiprocessor": 233472,
    "totalGlobalMem": 64 << 30,
}


class Program:
    """One thread that launches kernels and waits for them."""

    def __init__(self) -> None:
        self.events: list[dict[str, object]] = []
        self.now = 1000
        self.queue_ends: dict[int, int] = {}

    def call(self, name: str, length: int) -> int:
        correlation = len(self.events) + 1
        self.events.append(
            {"ph": "X", "cat": "cuda_runtime", "name": name, "pid": 100, "tid": 100}
            | {"ts": self.now, "dur": length, "args": {"correlation": correlation}}
        )
        self.now += length + 1
        return correlation

    def launch(self, cost: int, length: int, blocks: int, stream: int, queue: int) -> None:
        correlation = self.call("cudaLaunchKernel", cost - 1)
        start = max(self.now, self.queue_ends.get(queue, 0))
        self.queue_ends[queue] = start + length
        args = {"device": 0, "stream": stream, "correlation": correlation}
        shape = {"grid": [blocks, 1, 1], "block": [256, 1, 1]}
        resources = {"registers per thread": 32, "shared memory": 0}
        self.events.append(
            {"ph": "X", "cat": "kernel", "name": "k(float*)", "pid": 0, "tid": stream}
            | {"ts": start, "dur": length, "args": {**args, **shape, **resources}}
        )

    def wait(self) -> None:
        self.call("cudaDeviceSynchronize", max(self.now, *self.queue_ends.values()) + 2 - self.now)
        self.now += 97


def backlog(cost: int, length: int, launches: int = 200) -> Program:
    """Kernels that fill the GPU, on one stream. It is GPU-bound while cost < length."""
    program = Program()
    for _ in range(5):
        for _ in range(launches):
            program.launch(cost, length, blocks=4096, stream=7, queue=0)
        program.wait()
    return program


def streams(queues: int) -> Program:
    """One-block kernels on four streams, of which as many run at once as there are queues."""
    program = Program()
    for _ in range(10):
        for stream in range(4):
            program.launch(5, 2000, blocks=1, stream=13 + stream, queue=stream % queues)
        program.wait()
    return program


def write_all(folder: Path) -> None:
    programs = {
        "backlog": backlog(cost=5, length=20),
        # Launches and kernels are both slower, and the GPU still never waits.
        "backlog-slower": backlog(cost=12, length=40),
        "backlog-slow-kernels": backlog(cost=5, length=40),
        "backlog-starved": backlog(cost=50, length=20),
        "backlog-more-work": backlog(cost=5, length=20, launches=300),
        "streams": streams(queues=4),
        "streams-serialized": streams(queues=1),
    }
    folder.mkdir()
    for name, program in programs.items():
        trace = {"schemaVersion": 1, "deviceProperties": [GPU], "traceEvents": program.events}
        (folder / f"generated-{name}.json").write_text(json.dumps(trace))
