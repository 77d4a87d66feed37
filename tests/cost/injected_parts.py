"""What the witness and the recorder cost the program that they are in."""

from __future__ import annotations

import os
import random
import statistics
import struct
from typing import NamedTuple

from bench import (
    INSTANT_DRIVER,
    KIT,
    LAUNCH_LOOP,
    Bench,
    BenchError,
    Estimate,
    Outcome,
    show,
)

CALL_TARGET_NS = 50
CALLS_IN_A_CHUNK = (2 << 20) // 48
STORM_LAUNCHES = 40_000
STORM_SECONDS = 5
LOST_RECORDS_FIELD = struct.Struct("<72xQ")

Pairs = list[tuple[float, float]]


class Blocks(NamedTuple):
    """The time of a direct call, paired with that of a wrapped one in a neighbouring block."""

    watched: Pairs
    only_timed: Pairs
    only_stamped: Pairs


def alternate(
    bench: Bench, threads: int, pairs: int, size: int, clock: str, driver: dict[str, str]
) -> Blocks:
    with bench.folder() as traces:
        command = [LAUNCH_LOOP, "blocks", threads, pairs, size, clock]
        outcome = bench.run(command, {**bench.witness, **driver})
        if sum(file.stat().st_size for file in traces.iterdir()) < 48 * threads * pairs * size:
            raise BenchError("the witness did not record every call")
    direct = outcome.figures("direct_ns")
    others = (outcome.figures(f"{route}_ns") for route in ("watched", "timed", "stamped"))
    return Blocks(*(list(zip(direct, other)) for other in others))


def added(pairs: Pairs) -> Estimate:
    return Estimate.median([changed - base for base, changed in pairs])


def percent_more(pairs: Pairs) -> Estimate:
    return Estimate.median([100 * (changed / base - 1) for base, changed in pairs])


def call(bench: Bench) -> None:
    """The witness's time in a call, against a driver that does nothing"""
    for threads in (1, 8):
        # Each of these blocks fills one chunk, and so pays for the mapping of one.
        pairs = alternate(
            bench, threads, bench.scaled(80 // threads), CALLS_IN_A_CHUNK, "cpu", INSTANT_DRIVER
        ).watched
        show(f"{threads} launching: added, with new chunks", added(pairs), "ns", CALL_TARGET_NS)
        quickest = min(watched for _, watched in pairs) - min(direct for direct, _ in pairs)
        show(f"{threads} launching: the same, quickest blocks", Estimate.exactly(quickest), "ns")
    blocks = alternate(bench, 1, bench.scaled(2000), 500, "wall", INSTANT_DRIVER)
    show("1 launching: added, between new chunks", added(blocks.watched), "ns")
    show("1 launching: added by two clock readings alone", added(blocks.only_timed), "ns")


def start_up(bench: Bench) -> None:
    """The witness's time at the start and end of a process"""
    pairs = []
    for _ in range(4 * bench.rounds):
        with bench.folder():
            alone, witnessed = (
                1000 * bench.run([LAUNCH_LOOP, "probe"], {**INSTANT_DRIVER, **extra}).seconds
                for extra in ({}, bench.witness)
            )
        pairs.append((alone, witnessed))
    show("added to a process", added(pairs), "ms", 20)


def gpu_call(bench: Bench) -> None:
    """The witness's time in a real launch, between new chunks"""
    for threads, pairs, size in ((1, 2000, 100), (8, 200, 100)):
        times, twice, once = alternate(bench, threads, bench.scaled(pairs), size, "wall", {})
        show(f"{threads} launching: a launch alone", Estimate.median([t[0] for t in times]), "ns")
        show(f"{threads} launching: added", added(times), "ns", CALL_TARGET_NS)
        show(f"{threads} launching: slower by", percent_more(times), "%", 2)
        show(f"{threads} launching: added by two clock readings alone", added(twice), "ns")
        show(f"{threads} launching: added by one reading alone", added(once), "ns")


def storm(bench: Bench, arm: str, launches: int, seconds: float = STORM_SECONDS) -> Outcome:
    """Call it within bench.folder()."""
    folder = bench.scratch / "run"
    cupti_path = os.pathsep.join([str(bench.libraries), os.environ.get("LD_LIBRARY_PATH", "")])
    uninjected = ["-uLD_PRELOAD", "-uCUDA_INJECTION64_PATH", "-uNVTX_INJECTION64_PATH"]
    prefix = {
        "supervised": [bench.cuperturb, "record", "-o", folder, "--", "env", *uninjected],
        "nsys": [bench.nsys, "profile", "-t", "cuda", "-o", folder / "profile"],
    }
    variables = {
        "witness": bench.witness,
        "discarding client": {
            "CUDA_INJECTION64_PATH": str(KIT / "libdiscarding_client.so"),
            "LD_LIBRARY_PATH": cupti_path.rstrip(os.pathsep),
        },
        "recorder": {
            "CUDA_INJECTION64_PATH": str(bench.libraries / "libcuperturb_recorder.so"),
            "CUPERTURB_RECORDER_MODE": "kernels",
        },
    }
    command = [*prefix.get(arm, []), LAUNCH_LOOP, "storm", launches, seconds]
    # Some copies of nsys trace the program, and then fail to convert what they collected.
    outcome = bench.run(command, variables.get(arm), may_fail=arm == "nsys")
    # An observer that failed to attach would look very cheap.
    if arm == "discarding client":
        collected = outcome.figure("discarded_bytes")
    else:
        collected = sum(file.stat().st_size for file in folder.iterdir())
    if arm not in ("bare", "supervised") and collected < outcome.figure("launches"):
        raise BenchError(f"the {arm} collected only {collected:.0f} bytes")
    return outcome


def launch(bench: Bench) -> None:
    """A launch-bound program under each observer, in shuffled rounds of processes"""
    arms = ["bare", "witness", "supervised", "discarding client", "recorder"]
    times: dict[str, dict[int, float]] = {arm: {} for arm in [*arms, "nsys"]}
    if not bench.nsys:
        print("  nsys is left out: it was not found; name it with --nsys")
    for number in range(bench.rounds):
        order = arms + (["nsys"] if bench.nsys and number < bench.nsys_rounds else [])
        for arm in random.Random(number).sample(order, len(order)):
            try:
                with bench.folder():
                    outcome = storm(bench, arm, bench.scaled(STORM_LAUNCHES))
                times[arm][number] = outcome.figure("launch_ns")
            except BenchError as problem:
                bench.note_failure(f"{arm}: {problem}")
    for arm, by_round in times.items():
        if by_round:
            print(f"  {arm}, ns a launch:", *(f"{time:.0f}" for time in by_round.values()))
    for base, arm, target in (
        ("bare", "witness", 2),
        ("bare", "supervised", None),
        ("bare", "discarding client", None),
        ("bare", "recorder", None),
        ("bare", "nsys", None),
        ("discarding client", "recorder", 5),
        ("nsys", "recorder", 0),
    ):
        pairs = [(times[base][n], time) for n, time in times[arm].items() if n in times[base]]
        if pairs:
            show(f"{arm} over {base}", percent_more(pairs), "%", target)
    if times["nsys"] and times["bare"] and times["witness"]:
        nsys, bare = (statistics.median(times[arm].values()) for arm in ("nsys", "bare"))
        witness = added([(bare, time) for time in times["witness"].values()])
        show("the witness adds, against 1/30 of what nsys adds", witness, "ns", (nsys - bare) / 30)


def flood(bench: Bench) -> None:
    """Ten million launches under the recorder"""
    with bench.folder() as traces:
        outcome = storm(bench, "recorder", bench.scaled(10_000_000), bench.flood_seconds)
        launches = outcome.figure("launches")
        show("launches", Estimate.exactly(launches / 1e6), "M", at_least=10)
        show("a launch takes", Estimate.exactly(outcome.figure("launch_ns")), "ns")
        (trace,) = traces.iterdir()
        # The target is a record's own size; chunk headers and the unused end come on top.
        show("on disk, for each launch", Estimate.exactly(trace.stat().st_size / launches), "B", 48)
        with trace.open("rb") as file:
            (lost,) = LOST_RECORDS_FIELD.unpack(file.read(LOST_RECORDS_FIELD.size))
        show("records counted as lost", Estimate.exactly(lost), "", 0)
        report, _ = bench.report(trace)
    missing = launches - report["timeline"]["kernels"]
    show("launches that the report lacks, or has twice", Estimate.exactly(abs(missing)), "", 0)
    with bench.folder():
        floor = storm(bench, "discarding client", bench.scaled(STORM_LAUNCHES)).figure("peak_kib")
    memory = (outcome.figure("peak_kib") - floor) * 1024 / 1e6
    show("peak memory above the discarding client's", Estimate.exactly(memory), "MB", 64)
