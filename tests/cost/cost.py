#!/usr/bin/env python3
"""Measures what cuperturb costs, and prints each figure beside its target.

Run the copy in the build tree: build/cost/cost.py. A missed target is no failure; the exit status
is 1 only if something could not be measured. Repeated figures are medians of pairs, with the sign
test's 95% interval from six pairs on. Traces go to TMPDIR, whose file system is part of the result.
The folder build/cost needs only Python 3.9 and an installation, so it can be copied elsewhere and
given --prefix. docs/results.md has the figures.
"""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import sys
import tempfile
import time
from pathlib import Path

import injected_parts
import tool_parts
from bench import KIT, Bench, BenchError

CPU_PARTS = {
    "call": injected_parts.call,
    "start-up": injected_parts.start_up,
    "supervisor": tool_parts.supervisor,
    "report": tool_parts.report,
    "experiment": tool_parts.experiment,
    "import": tool_parts.other_traces,
}
GPU_PARTS = {
    "gpu-call": injected_parts.gpu_call,
    "launch": injected_parts.launch,
    "flood": injected_parts.flood,
    "verdict": tool_parts.verdict,
}
PARTS = {**CPU_PARTS, **GPU_PARTS}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:<12}{run.__doc__}" for name, run in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help="in the order to run them (all)")
    add("--prefix", type=Path, default=KIT.parent, help="the installation (the build tree)")
    add("--rounds", type=int, default=20, help="of processes that are compared (20)")
    add("--nsys", default=shutil.which("nsys"), help="the nsys to compare with (from the PATH)")
    add("--nsys-rounds", type=int, default=6, help="how many of the rounds include nsys (6)")
    add("--flood-seconds", type=float, default=300, help="ends the flood early (300)")
    add("--scale", type=float, default=1, help="multiplies the work of every part (1)")
    options = parser.parse_args()
    for name in options.parts:
        if name not in PARTS:
            parser.error(f"there is no part '{name}'; the parts are {', '.join(PARTS)}")
    if min(options.rounds, options.scale, options.flood_seconds) <= 0:
        parser.error("--rounds, --scale and --flood-seconds must be above zero")
    if not (options.prefix / "bin/cuperturb").exists():
        parser.error(
            f"{options.prefix} has no bin/cuperturb; run build/cost/cost.py, or give --prefix"
        )
    return options


def main() -> int:
    options = parse_options()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(prefix="cuperturb-cost-") as scratch:
        bench = Bench(
            prefix=options.prefix.resolve(),
            scratch=Path(scratch),
            rounds=options.rounds,
            scale=options.scale,
            nsys=options.nsys,
            nsys_rounds=options.nsys_rounds,
            flood_seconds=options.flood_seconds,
        )
        cpus, load = len(os.sched_getaffinity(0)), os.getloadavg()[0]
        print(f"Linux {platform.release()}, {cpus} CPUs, load {load:.1f}, traces in {scratch}")
        for name in options.parts or PARTS:
            print(f"\n{name}: {PARTS[name].__doc__}")
            if name in GPU_PARTS and not bench.has_gpu:
                print("  skipped: there is no GPU")
                continue
            begin = time.monotonic()
            try:
                PARTS[name](bench)
            except (BenchError, OSError) as problem:
                bench.note_failure(str(problem))
            print(f"  ({time.monotonic() - begin:.1f} s)")
    return 1 if bench.has_failed else 0


if __name__ == "__main__":
    sys.exit(main())
