"""Starts the program, and turns its failures into exceptions."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Union

PROGRAM = Path(__file__).parent / "bin" / "cuperturb"

# Finished; a kind of --fail-on is found; one is inconclusive, or a correction is not trusted.
VERDICTS = (0, 1, 3)

StrPath = Union[str, os.PathLike[str]]
Value = Union[StrPath, float]
Option = Union[Value, Sequence[Value], bool, None]


class Error(Exception):
    """The program gave no answer. The message is its own."""

    def __init__(self, message: str, exit_status: int) -> None:
        super().__init__(message, exit_status)
        self.exit_status = exit_status

    def __str__(self) -> str:
        return str(self.args[0])


def option_words(options: Mapping[str, Option]) -> list[str]:
    """Knows no option by name, so the program alone decides which exist."""
    words = []
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, (list, tuple)) else [given]:
            if value is True:
                words.append(flag)
            elif isinstance(value, (str, os.PathLike)):
                words.append(f"{flag}={os.fspath(value)}")
            elif value is None or value is False:
                continue
            elif hasattr(value, "__float__"):  # NumPy's numbers too
                words.append(f"{flag}={value}")
            else:
                raise TypeError(f"{name} takes text, a path, a number or a list, not {value!r}")
    return words


@dataclass(frozen=True)
class Invocation:
    command: str
    options: Mapping[str, Option]
    operands: Sequence[StrPath]
    cwd: Path
    env: Mapping[str, str] | None = None

    def with_format(self, name: str) -> Invocation:
        return replace(self, options={**self.options, "format": name})

    def complete(self) -> tuple[int, str]:
        """Returns the exit status and the output. Warnings go on to `sys.stderr`."""
        with subprocess.Popen(
            [PROGRAM, self.command, *option_words(self.options), "--", *self.operands],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self.cwd,
            env=self.env,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                output, remarks = process.communicate()
            except BaseException:
                # A notebook may interrupt Python alone. The program must get to end its own
                # children, so it is asked and not killed.
                process.terminate()
                process.communicate()
                raise
        status = process.returncode
        if status not in VERDICTS:
            ending = f"by signal {-status}" if status < 0 else f"with status {status}"
            message = remarks.strip().removeprefix("cuperturb: ")
            raise Error(message or f"'cuperturb {self.command}' ended {ending}", status)
        sys.stderr.write(remarks)
        return status, output
