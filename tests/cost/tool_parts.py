"""What cuperturb itself costs, outside the program."""

from __future__ import annotations

import json
import re
import shlex

from bench import INSTANT_DRIVER, LAUNCH_LOOP, Bench, BenchError, Estimate, show


def supervisor(bench: Bench) -> None:
    """The supervisor's share of one core, while a program sleeps"""
    for threads in (4, 100, 1000):
        with bench.folder() as folder:
            program = [LAUNCH_LOOP, "idle", threads, 5 * bench.scale]
            outcome = bench.run([bench.cuperturb, "record", "-o", folder, "--", *program])
        show(f"{threads} threads", Estimate.exactly(100 * outcome.figure("parent_share")), "%", 1)


def report(bench: Bench) -> None:
    """How fast `cuperturb report` gets through a witness's trace"""
    with bench.folder() as traces:
        command = [LAUNCH_LOOP, "storm", bench.scaled(4_000_000), 60]
        launches = bench.run(command, {**bench.witness, **INSTANT_DRIVER}).figure("launches")
        answers = [bench.report(traces) for _ in range(min(bench.rounds, 3))]
    counts = {(row["scope"], row["name"]): row["count"] for row in answers[0][0]["breakdown"]}
    if counts.get(("call", "cuLaunchKernel")) != launches:
        raise BenchError("the report does not count every launch")
    rate = launches / min(outcome.seconds for _, outcome in answers) / 1e6
    show("records a second, quickest run", Estimate.exactly(rate), "M", at_least=5)
    show("peak memory for each record", Estimate.exactly(answers[0][1].peak_bytes / launches), "B")


def experiment(bench: Bench) -> None:
    """An experiment's peak memory against its number of runs"""
    launches = bench.scaled(100_000)
    with bench.folder() as folder:
        log = folder / "peaks"
        note_peak = f"grep VmHWM /proc/$PPID/status >>{shlex.quote(str(log))}"
        options = ["-o", folder / "out", "-p", "none", "--prepare", note_peak]
        program = [LAUNCH_LOOP, "storm", launches, 60]
        command = [bench.cuperturb, "run", "--runs", 4 + bench.scaled(26), *options, "--", *program]
        bench.run(command, INSTANT_DRIVER)
        peaks = [int(kib) * 1024 for kib in re.findall(r"\d+", log.read_text())]
    # By then each kind of run has been digested once.
    settled = len(peaks) // 2
    for runs in (settled, len(peaks) - 1):
        show(f"after {runs} runs of {launches} launches", Estimate.exactly(peaks[runs] / 1e6), "MB")
    growth = (peaks[-1] - peaks[settled]) / (len(peaks) - 1 - settled)
    show("growth for each run", Estimate.exactly(growth / 1e3), "kB", 0)


def other_traces(bench: Bench) -> None:
    """How fast other tools' traces are read"""
    if not (bench.prefix / "CMakeCache.txt").exists():
        print("  skipped: it needs a build tree")
        return
    print(bench.run(["cmake", "--build", bench.prefix, "--target", "benchmark_reading"]).output)


def verdict(bench: Bench) -> None:
    """The time to a `serialization` verdict on a short program"""
    program = [bench.prefix / "libexec/cuperturb/workloads", "concurrent-kernels"]
    with bench.folder():
        show("the program alone", Estimate.exactly(bench.run(program).seconds), "s")
    with bench.folder() as folder:
        options = ["-o", folder, "-p", "cupti-serial", "--format", "json"]
        outcome = bench.run([bench.cuperturb, "run", *options, "--", *program])
    findings = json.loads(outcome.output)["findings"]
    if not any((each["kind"], each["status"]) == ("serialization", "found") for each in findings):
        raise BenchError("serialization is not found")
    show("the whole experiment", Estimate.exactly(outcome.seconds), "s", 15)
