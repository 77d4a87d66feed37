"""What the functions return."""

from __future__ import annotations

import html
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cuperturb._decoding import decoded
from cuperturb._program import Invocation
from cuperturb.types import Report


class Result(Report):
    """A report, whose attributes are the keys of its JSON. It also serves as its own path."""

    json: dict[str, Any]
    """The JSON itself."""
    exit_status: int
    """Under `fail_on`: 1 if such a kind is found, 3 if one is inconclusive. Otherwise 0."""

    def __init__(self, document: dict[str, Any], exit_status: int, source: Invocation) -> None:
        super().__init__(**vars(decoded(Report, document)))
        self.json = document
        self.exit_status = exit_status
        self._source = source

    def render(self, format: str = "text") -> str:
        """The report in any format of `--format`. It is made anew from the stored files."""
        return self._source.with_format(format).complete()[1]

    def __fspath__(self) -> str:
        return str(self._source.cwd / self.path)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        found = dict.fromkeys(each.kind for each in self.findings if each.status == "found")
        return f"<cuperturb.Result of {self.path!r}, found: {', '.join(found) or 'nothing'}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's style and script out of the notebook. There a bare fragment
        # would lead to the notebook's own address.
        page = self.render("html").replace('<a href="#', '<a href="about:srcdoc#')
        return (
            f'<iframe title="cuperturb report" sandbox="allow-scripts" srcdoc="{html.escape(page)}"'
            ' style="width: 100%; height: 720px; border: 0; resize: vertical"></iframe>'
        )


@dataclass(frozen=True)
class Correction:
    path: Path | None
    """The corrected profile; None if the rebuilt timeline cannot be trusted."""
    exit_status: int
    text: str
    """What the program says: the figures and the error of the replay, or why it wrote nothing."""

    def __str__(self) -> str:
        return self.text
