#!/usr/bin/env python3
"""Gives cuperturb awkward inputs at a large size and at ten times that, under caps.

All inputs are made up. The exit status is 1 if a cap is passed, or if time, memory or the result on
disk grows much faster than the input. Run it on an optimized build and an idle machine.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

MOST_SECONDS = 300
MOST_BYTES = 4 << 30
# Sorting and caches take ten times the input somewhat past ten. A square would give a hundred.
MOST_GROWTH = 20

Arguments = Callable[[int, Path], list[str]]


def running(script: str, *options: str) -> Arguments:
    return lambda size, folder: [
        *("run", "--quick", "--warmup", "0", "-p", "none", "-o", str(folder / "out"), *options),
        *("--", "sh", "-c", script.format(size)),
    ]


def kineto_events(launches: int, varying: str) -> Iterator[dict[str, object]]:
    for index in range(launches):
        own = {varying: index}
        begin = 1000 + 20 * index
        host = {"ph": "X", "pid": 1, "tid": own.get("threads", 1)}
        link = {"correlation": index + 1}
        if varying == "ranges":
            length = 40 * (launches - index)
            yield host | {"cat": "user_annotation", "name": "layer", "ts": begin, "dur": length}
        call = {"cat": "cuda_runtime", "name": "cudaLaunchKernel", "ts": begin + 1, "dur": 4}
        yield host | call | {"args": link}
        where = {"device": 0, "stream": 7 + own.get("streams", 0)}
        work = {"cat": "kernel", "name": f"k{own.get('kernels', 0)}", "ts": begin + 6, "dur": 10}
        yield host | work | {"args": link | where | {"grid": [1, 1, 1], "block": [32, 1, 1]}}


def reading(varying: str, *command: str) -> Arguments:
    def arguments(size: int, folder: Path) -> list[str]:
        trace = folder / "trace.json"
        with trace.open("w") as file:
            file.write('{"traceEvents": [{}')
            file.writelines(",\n" + json.dumps(event) for event in kineto_events(size, varying))
            file.write("]}")
        return [*command, *[str(trace)] * (2 if command[0] == "compare" else 1)]

    return arguments


def reading_a_table(size: int, folder: Path) -> list[str]:
    table = folder / "trace.csv"
    with table.open("w") as file:
        file.write("Start (ns),Duration (ns),Strm,Name\n")
        file.writelines(f"{1000 + 900 * row},500,7,k{row % 9}\n" for row in range(size))
    return ["report", str(table)]


def cases(ranges_program: str) -> dict[str, tuple[int, Arguments]]:
    metric = ("--metric", "rate:higher=([0-9.]+) samples/s")
    dots = "head -c {} /dev/zero | tr '\\0' .; echo 5 samples/s"
    lines = "yes 'step 1: 5.0 samples/s' | head -c {}"
    children = "i=0; while [ $i -lt {} ]; do /bin/true; i=$((i + 1)); done"
    return {
        "progress dots": (20_000, running(dots, *metric)),
        "bytes of output": (30_000_000, running(lines, *metric)),
        "short processes": (3_000, running(children)),
        "unclosed NVTX ranges": (20_000, running(f"exec {ranges_program} {{}}", "--details")),
        "nested ranges": (40_000, reading("ranges", "report", "--details")),
        "nested ranges, as HTML": (40_000, reading("ranges", "report", "--format", "html")),
        "nested ranges, for Perfetto": (
            40_000,
            reading("ranges", "report", "--format", "perfetto"),
        ),
        "distinct kernels": (20_000, reading("kernels", "report", "--details")),
        "distinct kernels, compared": (20_000, reading("kernels", "compare")),
        "streams": (2_000, reading("streams", "report", "--format", "html")),
        "threads": (2_000, reading("threads", "report", "--format", "html")),
        "rows of a table": (100_000, reading_a_table),
    }


@dataclass
class Cost:
    seconds: float
    megabytes: float
    stored_megabytes: float


def cost_of(program: str, arguments: Arguments, size: int) -> Cost | None:
    with tempfile.TemporaryDirectory() as name:
        command = ["timeout", "-k", "5", str(MOST_SECONDS), program, *arguments(size, Path(name))]
        began = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        stored = sum(file.stat().st_blocks * 512 for file in Path(name).glob("out/**/*"))
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, stored / 1e6) if status == 0 else None


def grows_in_step(name: str, size: int, small: Cost | None, large: Cost | None) -> bool:
    if small is None or large is None:
        print(f"{name}: FAILED, or passed a cap", flush=True)
        return False
    pairs = {
        "s": (small.seconds, large.seconds),
        "MB": (small.megabytes, large.megabytes),
        "MB stored": (small.stored_megabytes, large.stored_megabytes),
    }
    is_met = all(more <= MOST_GROWTH * less for less, more in pairs.values())
    figures = ", ".join(f"{a:.3g} to {b:.3g} {unit}" for unit, (a, b) in pairs.items() if b)
    print(f"{name}, {size:,} and ten times: {figures}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of cuperturb")
    parser.add_argument("ranges_program", help="that of unclosed_ranges")
    parser.add_argument("pattern", nargs="?", default="", help="picks cases by name")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    results = [
        grows_in_step(name, size, *(cost_of(options.program, make, n) for n in (size, 10 * size)))
        for name, (size, make) in cases(options.ranges_program).items()
        if re.search(options.pattern, name)
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
