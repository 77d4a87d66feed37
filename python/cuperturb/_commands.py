"""One function for each command."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cuperturb._program import Invocation, Option, StrPath
from cuperturb._results import Correction, Result


def _ask(invocation: Invocation) -> tuple[int, dict[str, Any]]:
    for name in ("format", "dry_run", "help"):
        if name in invocation.options:
            raise TypeError(
                f"{invocation.command}() returns a report, so it takes no '{name}'; "
                "Result.render() gives the other formats"
            )
    status, output = invocation.with_format("json").complete()
    return status, json.loads(output)


def run(
    command: Sequence[StrPath] = (),
    *,
    profilers: str | Sequence[str] = (),
    cwd: StrPath = ".",
    env: Mapping[str, str] | None = None,
    **options: Option,
) -> Result:
    """Runs `command` with and without each profiler. With `resume=FOLDER` it takes no command.

    `cwd` and `env` are as in `subprocess.run`. Ctrl-C ends the run, and keeps its finished rounds.
    """
    if isinstance(command, (str, os.PathLike)):
        raise TypeError(f"the command is a list of words, as ['python', 'a.py'], not {command!r}")
    if profilers:
        if "profiler" in options:
            raise TypeError("'profilers' and 'profiler' are one option; give one of them")
        options["profiler"] = profilers
    folder = Path(cwd).absolute()
    status, document = _ask(Invocation("run", options, command, folder, env))
    # The result stores every other option.
    shown = {name: options.get(name) for name in ("details", "fail_on", "policy")}
    return Result(document, status, Invocation("report", shown, [document["path"]], folder, env))


def _analyze(command: str, paths: Sequence[StrPath], options: Mapping[str, Option]) -> Result:
    invocation = Invocation(command, options, paths, Path.cwd())
    status, document = _ask(invocation)
    return Result(document, status, invocation)


def report(path: StrPath, **options: Option) -> Result:
    """Reports on an experiment, a suite result, a trace or a folder of traces."""
    return _analyze("report", [path], options)


def compare(*paths: StrPath, **options: Option) -> Result:
    """Says what changed from the earlier paths to the last: traces, results or fleets."""
    return _analyze("compare", paths, options)


def correct(experiment: StrPath, output: StrPath, **options: Option) -> Correction:
    """Writes an experiment's profile to the new file `output`, as it would be unprofiled."""
    invocation = Invocation("correct", {**options, "output": output}, [experiment], Path.cwd())
    status, text = invocation.complete()
    return Correction(Path(output).absolute() if status == 0 else None, status, text)
