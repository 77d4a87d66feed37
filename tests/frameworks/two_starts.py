"""Scores cuperturb on real jobs, with each job's own clock as the truth. Recording needs a GPU.

two_starts.py CUPERTURB RESULTS record [JOB]...   each job under nsys and its framework's profiler
two_starts.py CUPERTURB RESULTS repeat JOB...     ten plain runs, some beside a load on the host
two_starts.py CUPERTURB RESULTS disturb JOB...    probes and a late recorder must change no result
two_starts.py CUPERTURB RESULTS score
"""

import itertools
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = os.path.relpath(Path(__file__).parent)
JOBS = {
    "eager": ["torch_transformer.py"],
    "compiled": ["torch_transformer.py", "--compile"],
    "gpu-bound": ["torch_transformer.py", "--batch", "512", "--steps", "50"],
    "decoding": ["torch_decoding.py"],
    "graph-decoding": ["torch_graph_decoding.py"],
    "jax": ["own_profilers.py", "jax"],
    "server": ["torch_server.py"],
}
CAPTURING_JOBS = {
    "recapturing": ["torch_graph_decoding.py", "--recapture"],
    "graph-training": ["torch_transformer.py", "--graph", "--steps", "200"],
}
LOADED_RUNS = (2, 5, 9)
# Spins on every CPU during those starts of the program, for 30 s at most.
PREPARE = """n=$(($(cat {count}) + 1)); echo $n > {count}
case $n in {runs}) for cpu in $(seq $(nproc)); do
  timeout 30 sh -c 'while [ "$(cat {count})" = '$n' ]; do
    i=0; while [ $((i+=1)) -lt 50000 ]; do :; done
  done' &
done;; esac"""


def command_of(job):
    script, *options = (JOBS | CAPTURING_JOBS)[job]
    return ["python3", f"{HERE}/{script}", *options]


def run(job, folder, *options):
    if job == "server":
        client = shlex.join([*command_of(job), "--client"])
        options += ("--ready", "listening", "--load", client)
    began = time.monotonic()
    words = [cuperturb, "run", "-o", folder, *options, "--", *command_of(job)]
    subprocess.run(words, stdin=subprocess.DEVNULL, check=True)
    (folder / "wall-time").write_text(f"{time.monotonic() - began:.2f}")


def record(job):
    run(job, results / f"{job}.nsys", "-p", "nsys")
    own = "{command} --profile" if job == "jax" else "torch"
    run(job, results / f"{job}.own", "-p", own)


def repeat(job):
    with tempfile.NamedTemporaryFile("w") as count:
        print(0, file=count, flush=True)
        prepare = PREPARE.format(count=count.name, runs="|".join(map(str, LOADED_RUNS)))
        run(job, results / f"{job}.plain", "-p", "none", "--runs", "5", "--prepare", prepare)


def disturb(job):
    libraries = Path(cuperturb).parent.parent / "lib/cuperturb"
    folder = results / f"{job}.disturbed"
    folder.mkdir()
    variables = {
        "LD_PRELOAD": libraries / "libcuperturb_witness.so",
        "CUPERTURB_LATE_RECORDER": libraries / "libcuperturb_recorder.so",
        "CUPERTURB_RECORDER_MODE": "kernels",
        "CUPERTURB_TRACE_DIR": folder,
        "CUPERTURB_CANARY": "1",
        "CUPERTURB_CANARY_THROUGHOUT": "1",
    }
    bare, watched = (
        subprocess.Popen(command_of(job), stdout=subprocess.PIPE, text=True, env=os.environ | more)
        for more in ({}, variables)
    )
    # By then it has made a few thousand calls.
    while watched.poll() is None and not any(f.stat().st_size > 200_000 for f in folder.iterdir()):
        time.sleep(0.01)
    (folder / "attach").touch()
    one, other = (each.communicate()[0].split("result:")[1].split()[0] for each in (bare, watched))
    kernels = report_on(folder)["timeline"]["kernels"]
    print(f"{job:20} results {one} and {other}, {kernels} kernels recorded")
    assert one == other and kernels > 0


def report_on(folder):
    words = [cuperturb, "report", folder, "--format", "json"]
    return json.loads(subprocess.run(words, capture_output=True, check=True).stdout)


def kinds_found(report):
    return [each["kind"] for each in report["findings"] if each["status"] == "found"]


def steps_by_own_clock(run_folder):
    line = (run_folder / "stdout").read_text().split("ticks:")[1].splitlines()[0]
    return list(itertools.pairwise(int(word) for word in line.split()))


def window_of(run_folder, steps, job):
    """The steps that the profiler saw, or else those after the first fifth."""
    if (run_folder / "window").exists():
        opening, closing = (line.split() for line in (run_folder / "window").open())
        return [n for n, (a, b) in enumerate(steps) if int(opening[1]) < a and b < int(closing[0])]
    return range(200, 298) if job == "jax.own" else range(len(steps) // 5, len(steps))


def mean_step(steps, window):
    """Without prefills, and without pauses of the profiler or the canary."""
    lengths = [steps[number][1] - steps[number][0] for number in window]
    return statistics.mean(each for each in lengths if each < 4 * statistics.median(lengths))


def score_job(folder):
    report = report_on(folder)
    runs = json.loads((folder / "experiment.json").read_text())["runs"]
    plain, profiled = (
        [folder / "runs" / each["folder"] for each in runs if each["role"] == role]
        for role in ("baseline", "profiled")
    )
    ratios = []
    for one, other in zip(plain, profiled):
        steps = steps_by_own_clock(other)
        window = window_of(other, steps, folder.name)
        ratios.append(mean_step(steps, window) / mean_step(steps_by_own_clock(one), window))
    by_hand = 0
    for each in (plain[0], profiled[0]):
        seen = json.loads((each / "supervision.json").read_text())
        by_hand += (seen["all_ended_ns"] - seen["started_ns"]) / 1e9
    step = report["experiment"]["profilers"][0]["step"] or {}
    print(
        f"{folder.name:20} own clock {statistics.geometric_mean(ratios):.3f}",
        f"reported {step.get('ratio', 0):.3f} starts {report['experiment']['starts']}",
        f"wall time {float((folder / 'wall-time').read_text()) / by_hand:.2f} of {by_hand:.0f} s",
        *kinds_found(report),
    )


def score_pairs(folder):
    """Every run is the profiled one beside every other, as in an experiment of two starts."""
    experiment = json.loads((folder / "experiment.json").read_text())
    runs = [each["folder"] for each in experiment["runs"] if each["role"] != "reference"]
    blamed = settled = 0
    pairs = list(itertools.permutations(runs, 2))
    for one, other in pairs:
        with tempfile.TemporaryDirectory() as scratch:
            (Path(scratch) / "runs").symlink_to((folder / "runs").resolve())
            experiment["runs"] = [
                {"role": "baseline", "profiler": None, "round": 1, "folder": one},
                {"role": "profiled", "profiler": 0, "round": 1, "folder": other},
            ]
            experiment["parameters"]["runs"] = None
            experiment["finished_rounds"] = 1
            (Path(scratch) / "experiment.json").write_text(json.dumps(experiment))
            report = report_on(scratch)
        if kinds_found(report):
            print(f"  {one} {other}:", *kinds_found(report))
        blamed += bool(kinds_found(report))
        step = report["experiment"]["profilers"][0]["step"]
        settled += bool(step) and step["low"] <= 1 and step["high"] <= 1.2
    print(f"{folder.name:20} {len(pairs)} pairs, {blamed} with a finding, {settled} need no more")


cuperturb, results, action, *jobs = sys.argv[1:]
results = Path(results)
if action == "score":
    for each in sorted(results.iterdir()):
        if each.suffix in (".nsys", ".own", ".plain"):
            (score_pairs if each.suffix == ".plain" else score_job)(each)
else:
    for each in jobs or JOBS:
        {"record": record, "repeat": repeat, "disturb": disturb}[action](each)
