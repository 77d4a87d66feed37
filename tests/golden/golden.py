#!/usr/bin/env python3
"""Checks what cuperturb prints for every stored input against the files in expected/."""

from __future__ import annotations

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.dont_write_bytecode = True

from cases import cases_in  # noqa: E402
from transcript import transcript, verdicts_of  # noqa: E402

EXPECTED = Path(__file__).resolve().parent / "expected"
DIFF_LINES = 16
DIFF_WIDTH = 160


def run_case(program: Path, arguments: list[str], folder: Path, whole: bool) -> str:
    arguments = [*arguments, "--fail-on", "any"]
    # Nothing of the caller's, such as a locale or a terminal's width, may reach the output.
    environment = {key: value for key, value in os.environ.items() if key.endswith("SAN_OPTIONS")}
    text, document = (
        subprocess.run(
            [str(program), *arguments, "--format", form],
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        for form in ("text", "json")
    )
    statuses = [text.returncode, document.returncode]
    return transcript(arguments, statuses, text.stdout + text.stderr, document.stdout, whole)


def changed_verdicts(expected: str, actual: str) -> Iterator[str]:
    old, new = verdicts_of(expected), verdicts_of(actual)
    for thing in sorted(old.keys() | new.keys()):
        if old.get(thing) != new.get(thing):
            yield f"{thing}: {old.get(thing, 'absent')} -> {new.get(thing, 'absent')}"


def excerpt(line: str, other: str) -> str:
    """Of a long line, its start and the place where it first differs from the other."""
    same = len(os.path.commonprefix([line, other]))
    if same > DIFF_WIDTH - 40:
        line = f"{line[:60]} ... {line[same - 40 :]}"
    return line if len(line) <= DIFF_WIDTH else line[:DIFF_WIDTH] + " ..."


def changed_lines(expected: str, actual: str) -> Iterator[str]:
    old, new = (text.partition("=== text\n")[2].splitlines() for text in (expected, actual))
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for tag, old_begin, old_end, new_begin, new_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        removed, added = old[old_begin:old_end], new[new_begin:new_end]
        for index in range(max(len(removed), len(added))):
            before, after = removed[index : index + 1], added[index : index + 1]
            yield from ("- " + excerpt(line, "".join(after)) for line in before)
            yield from ("+ " + excerpt(line, "".join(before)) for line in after)


def differences(expected: str, actual: str, only_verdicts: bool) -> list[str]:
    if expected == actual:
        return []
    if not expected or not actual:
        return ["a new case" if actual else "no longer a case"]
    verdicts = list(changed_verdicts(expected, actual))
    if only_verdicts:
        return verdicts
    lines = [*verdicts, *changed_lines(expected, actual)] or ["its command has changed"]
    if len(lines) > DIFF_LINES:
        lines[DIFF_LINES:] = [f"and {len(lines) - DIFF_LINES} more lines"]
    return lines


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the cuperturb to run")
    parser.add_argument("pattern", nargs="?", default="", help="only cases that match this regex")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--renew", action="store_true", help="rewrite; list the verdicts that change")
    mode.add_argument(
        "--verdicts", action="store_true", help="check only statuses, causes and exit statuses"
    )
    mode.add_argument(
        "--print", action="store_true", help="print uncut outputs, to see behind a checksum"
    )
    return parser.parse_intermixed_args()


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        outputs = {
            name: run_case(options.program.resolve(), arguments, folder, options.print)
            for name, arguments in sorted(cases_in(folder).items())
            if re.search(options.pattern, name)
        }
    if options.print:
        print(*outputs.values(), sep="\n", end="")
        return 0

    stored = {file.stem for file in EXPECTED.glob("*.txt") if re.search(options.pattern, file.stem)}
    names = sorted(stored | outputs.keys())
    if not names:
        sys.exit(f"No case matches '{options.pattern}'.")
    differing = 0
    for name in names:
        file = EXPECTED / f"{name}.txt"
        expected = file.read_text(encoding="utf-8") if name in stored else ""
        actual = outputs.get(name, "")
        if lines := differences(expected, actual, options.verdicts or options.renew):
            differing += 1
            print(name, *lines, sep="\n  ")
        if options.renew and actual:
            file.write_text(actual, encoding="utf-8")
        elif options.renew:
            file.unlink()

    if options.renew:
        print(f"Renewed {len(outputs)} cases.")
        return 0
    print(f"{differing} of {len(names)} cases differ.")
    if differing:
        print(f"If that is intended: {sys.argv[0]} {options.program} --renew")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
