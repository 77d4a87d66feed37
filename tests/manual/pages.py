"""The commands, links and headings of the Markdown pages."""

import re
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parents[2]
MANUAL = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(?P<label>[^\n]*)\n(?P<text>.*?)^```$", re.MULTILINE | re.DOTALL)


class Command(NamedTuple):
    line: str
    # From the label of its block: "gpu" for `sh gpu`, "build" for `sh build`, and "" for `sh`.
    needs: str


def commands_of(page: Path) -> list[Command]:
    commands = []
    for block in BLOCK.finditer(page.read_text(encoding="utf-8")):
        language, _, needs = block["label"].partition(" ")
        if language == "sh":
            lines = block["text"].replace("\\\n", "").splitlines()
            commands += [Command(line, needs) for line in lines if line and line[0] != "#"]
    return commands


def prose_of(page: Path) -> str:
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def links_of(page: Path) -> list[str]:
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose_of(page)))


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
