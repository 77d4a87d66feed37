"""Reads each format back with a parser that shares nothing with cuperturb."""

from __future__ import annotations

import csv
import io
import json
import os
import shutil
import subprocess
import tempfile
import unicodedata
import unittest
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

try:
    import jsonschema
except ImportError:
    jsonschema = None

SOURCE = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((SOURCE / "schema/report.schema.json").read_bytes())
SPECIMENS = ("experiment", "suite", "one-trace", "two-traces", "upgrade", "fleet", "trial")

needs_jsonschema = unittest.skipUnless(jsonschema, "python3-jsonschema is not installed")
needs_cmark = unittest.skipUnless(shutil.which("cmark-gfm"), "cmark-gfm is not installed")


@cache
def specimens(text: bytes) -> dict[tuple[str, str], str]:
    """The output for each specimen and format. Decoding fails unless it is valid UTF-8."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "input")
        file.write_bytes(text)
        subprocess.run([os.environ["RENDER_SPECIMENS"], file], check=True)
        return {
            (output.suffixes[0][1:], output.suffix[1:]): output.read_bytes().decode()
            for output in Path(folder).glob("input.*")
        }


def is_unprintable(character: str) -> bool:
    reorders = unicodedata.bidirectional(character) in (
        *("LRE", "RLE", "LRO", "RLO", "PDF"),
        *("LRI", "RLI", "FSI", "PDI"),
    )
    controls = unicodedata.category(character) in ("Cc", "Zl", "Zp")
    return reorders or controls or character in "\u061c\u200e\u200f\ufffe\uffff"


def spelled_out(text: bytes) -> str:
    """How a person is to see `text`."""
    return "".join(
        spelling(ord(each)) if is_unprintable(each) else each
        for each in text.decode(errors="backslashreplace")
    )


def spelling(code: int) -> str:
    return f"\\x{code:02x}" if code <= 0xFF else f"\\u{code:04x}"


def closed(schema: Any) -> Any:
    """The same schema, but it refuses keys that it does not name."""
    if not isinstance(schema, dict):
        return schema
    result = {key: closed(value) for key, value in schema.items()}
    if "properties" in schema:
        result["additionalProperties"] = False
    return result


def schema_errors(report: Any, schema: Any = None) -> list[str]:
    validator = jsonschema.Draft202012Validator(schema or closed(SCHEMA))
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(report)]


def csv_rows(text: str) -> list[dict[str, str]]:
    header, *rows = csv.reader(io.StringIO(text, newline=""), strict=True)
    assert all(len(row) == len(header) for row in rows)
    return [dict(zip(header, row)) for row in rows]


class Page(HTMLParser):
    """Markdown as a forge renders it, with raw HTML let through."""

    def __init__(self, markdown: str) -> None:
        super().__init__()
        self.tags: list[str] = []  # All but <code>.
        self.text = ""
        self.outside_code = ""
        self._in_code = False
        extensions = ("table", "autolink", "strikethrough", "tasklist", "footnotes")
        command = ["cmark-gfm", "--unsafe", *(f for name in extensions for f in ("-e", name))]
        html = subprocess.run(command, input=markdown.encode(), capture_output=True, check=True)
        self.feed(html.stdout.decode())
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "code" and not attrs:
            self._in_code = True
        else:
            self.tags.append(f"{tag} {attrs}")

    def handle_endtag(self, tag: str) -> None:
        if tag == "code":
            self._in_code = False
        else:
            self.tags.append(f"/{tag}")

    def handle_data(self, data: str) -> None:
        self.text += data
        self.outside_code += " " if self._in_code else data
