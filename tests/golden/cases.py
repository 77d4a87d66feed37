"""Which commands have golden outputs, and the folder of inputs that they run in."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import generated_traces

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"

# Every result in these archives is reported on, as is every file of traces/ and visits/.
ARCHIVES = ["recordings/*.tar.xz", "tests/data/stored/*.tar.xz", "tests/data/jobs/*.tar.xz"]

# In the tables below, an input is named by its file or folder, without extensions.
COMPARED_BOTH_WAYS = [
    "nsys-streams nsys-streams-launch-blocking",
    "nsys-one-queue-event-trace-off nsys-one-queue-event-trace-on",
    "kineto-resnet18 kineto-resnet18-launch-blocking",
    "streams-cuda21-off streams-cuda21-on",
    "streams-cuda22-off streams-cuda22-on",
    "generated-backlog generated-backlog-slower",
    "generated-backlog generated-backlog-slow-kernels",
    "generated-backlog generated-backlog-starved",
    "generated-streams generated-streams-serialized",
    "concurrent-kernels concurrent-kernels-blocking",
    "visit1 visit2",
    "visit1 visit1-planted-blocking",
    "visit3 visit3-planted-one-queue",
    "h100-visit1 h100-visit2",
]

COMMANDS = [
    # With itself.
    "compare nsys-streams nsys-streams",
    "compare kineto-resnet18 kineto-resnet18",
    "compare record record",
    "compare visit1 visit1",
    # Other work.
    "compare nsys-streams nsys-own-causes",
    "compare nsys-streams kineto-resnet18",
    "compare generated-backlog generated-backlog-more-work",
    "compare streams-9800gx2 streams-gtx280",
    # Visits: other days, workloads and GPUs, planted changes, and several BEFORE results.
    "compare visit2 visit3",
    "compare visit-driver-595 visit-driver-580",
    "compare h100-visit1 h100-visit3",
    "compare h100-visit2 h100-visit3",
    "compare visit3 h100-visit3",
    "compare visit-controls visit-quick",
    "compare visit-quick visit1",
    "compare visit1 visit1-planted-one-queue",
    "compare visit2 visit1-planted-blocking",
    "compare visit1 visit2-planted-slowed-call",
    "compare visit2 visit2-planted-slowed-call",
    "compare h100-visit1 h100-visit2 h100-visit3",
    "compare visit1 visit2 visit2-planted-slowed-call",
    # Whole results.
    "compare quick controls",
    "compare copy-overlap copy-overlap-traced",
    # Options that show more.
    "report --details copy-overlap",
    "report --details nsys-own-causes",
    "report --workload graph-replay quick",
    "report --rank 1 simulated-1-ranks",
    "compare --details nsys-streams nsys-streams-launch-blocking",
]


def short_name(path: Path) -> str:
    return path.name.split(".")[0]


def unpack(archive: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    """An archive holds one folder of its own name: a result, or a folder of results."""
    subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
    top = folder / archive.name.removesuffix(".tar.xz")
    entries = sorted(top.iterdir())
    if all(entry.is_dir() for entry in entries):
        yield from ((f"{short_name(top)}-{entry.name}", entry) for entry in entries)
    else:
        yield short_name(top), top


def lay_out_inputs(folder: Path) -> dict[str, str]:
    """Fills the folder. Returns each input's path relative to it, so no output names the folder."""
    inputs: dict[str, Path] = {}
    for pattern in ARCHIVES:
        for archive in sorted(ROOT.glob(pattern)):
            inputs.update(unpack(archive, folder))
    shutil.copytree(DATA / "traces", folder / "traces")
    generated_traces.write_all(folder / "traces/generated")
    inputs.update((short_name(trace), trace) for trace in sorted(folder.glob("traces/*/*")))
    shutil.copytree(DATA / "visits", folder / "visits")
    for visit in sorted(folder.glob("visits/*.json")):
        # Some are named after the recording that they were made from.
        inputs[visit.stem if "visit" in visit.stem else f"visit-{visit.stem}"] = visit
    return {name: str(path.relative_to(folder)) for name, path in inputs.items()}


def cases_in(folder: Path) -> dict[str, list[str]]:
    """Lays out the inputs, and returns the name and the arguments of each case."""
    inputs = lay_out_inputs(folder)
    commands = [["report", name] for name in inputs] + [line.split() for line in COMMANDS]
    for before, after in map(str.split, COMPARED_BOTH_WAYS):
        commands += [["compare", before, after], ["compare", after, before]]
    return {
        ".".join(word.lstrip("-") for word in words): [inputs.get(word, word) for word in words]
        for words in commands
    }
