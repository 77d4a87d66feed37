"""Turns what a command printed into a text that is the same everywhere and reads well in a diff.

It has three sections. `verdicts` lists every status and cause, `text` is the terminal's report,
and `json` has one line for each row. Nulls and empty lists are left out: the schema's test checks
which keys exist.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from typing import Any

LEADING_KEYS = ["kind", "status", "workload", "profiler", "scope", "name", "subject", "metric"]
QUIET_STATUSES = ["ruled-out", "not-applicable"]
# A list that is longer than this many characters is cut to about that.
ROOM = {"findings": 12000, "changes": 3000, "causes": 6000, "experiment.profilers": 12000}
USUAL_ROOM = 1500


def rounded(number: float) -> float:
    if abs(number) < 1e-9:
        return 0
    # In two steps, or an error in the last bit would decide a tie such as 1234.565.
    number = float(f"{float(f'{number:.10g}'):.6g}")
    return int(number) if number.is_integer() else number


def normalized(value: Any) -> Any:
    if isinstance(value, dict):
        keys = [key for key in LEADING_KEYS if key in value] + sorted(value)
        return {key: normalized(value[key]) for key in keys if value[key] not in (None, [])}
    if isinstance(value, list):
        return [normalized(item) for item in value]
    return rounded(value) if isinstance(value, float) else value


def one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def cut(path: str, rows: list[Any]) -> Iterator[str]:
    """The first rows that say something, then the count and the checksum of the others."""
    lines = [one_line(row) for row in rows]
    room = ROOM.get(path, USUAL_ROOM)
    fits = sum(map(len, lines)) <= room
    others = []
    for row, line in zip(rows, lines):
        if fits or (room > 0 and row.get("status") not in QUIET_STATUSES):
            room -= len(line)
            yield line
        else:
            others.append(line)
    if others:
        checksum = hashlib.sha256("\n".join(others).encode()).hexdigest()[:12]
        yield f"and {len(others)} more, checksum {checksum}"


def json_lines(document: dict[str, Any], whole: bool, prefix: str = "") -> Iterator[str]:
    for key, value in document.items():
        path = prefix + key
        if isinstance(value, dict) and not prefix:
            yield from json_lines(value, whole, f"{key}.")
        elif isinstance(value, list) and isinstance(value[0], dict):
            yield f"{path}:"
            rows = map(one_line, value) if whole else cut(path, value)
            yield from (f"  {row}" for row in rows)
        else:
            yield f"{path}: {one_line(value)}"


def verdict_lines(report: dict[str, Any]) -> Iterator[str]:
    """Lines of `WHERE: {STATUS: [WHAT, ...]}`."""
    groups: dict[str, dict[str, list[str]]] = {}
    for key in ("findings", "changes", "causes"):
        for row in report.get(key, []):
            parts = [row[part] for part in ("workload", "profiler", "node", "rank") if part in row]
            where = " ".join(map(str, [key, *parts]))
            what = row["kind"]
            if key == "changes":
                what = row["subject"] if what == "regression" else f"{row['subject']} ({what})"
            groups.setdefault(where, {}).setdefault(row.get("status", "named"), []).append(what)
    for where, statuses in sorted(groups.items()):
        yield f"{where}: " + one_line({key: sorted(statuses[key]) for key in sorted(statuses)})


def transcript(
    arguments: list[str], exit_statuses: list[int], text: str, document: str, whole: bool
) -> str:
    report = normalized(json.loads(document or "{}"))
    lines = [
        "$ cuperturb " + " ".join(arguments),
        "=== verdicts",
        "exit: " + one_line({str(status): ["status"] for status in exit_statuses}),
        *verdict_lines(report),
        "=== text",
        *text.splitlines(),
        "=== json",
        *json_lines(report, whole),
    ]
    return "\n".join(lines) + "\n"


def verdicts_of(text: str) -> dict[str, str]:
    """Reads a transcript's verdicts back, as a status for each thing judged."""
    verdicts: dict[str, list[str]] = {}
    for line in text.partition("=== verdicts\n")[2].partition("=== text\n")[0].splitlines():
        where, _, statuses = line.partition(": {")
        for status, things in json.loads("{" + statuses).items():
            for what in things:
                verdicts.setdefault(f"{where} {what}", []).append(status)
    return {thing: ", ".join(statuses) for thing, statuses in verdicts.items()}
