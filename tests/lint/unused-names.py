#!/usr/bin/env python3
"""Finds using-declarations and namespace aliases that their source file does not use.

clang-tidy has checks for both, but they skip included files, which in a unity unit are all of them.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["analysis", "injection", "tests", "tool", "workloads"]

NOT_CODE = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|R"(\w*)\((?s:.*?)\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
)
USING = r"using (?:[\w:]*::)?(?P<scope>\w+)::(?P<member>\w+);"
ALIAS = r"namespace (?P<alias>\w+) =[^;]*;"
DECLARATION = re.compile(rf"\b(?:{USING}|{ALIAS})")


def unused_names(source: str) -> Iterator[tuple[int, str]]:
    code = NOT_CODE.sub(lambda match: "\n" * match[0].count("\n") or " ", source)
    for declaration in DECLARATION.finditer(code):
        name = declaration["alias"] or declaration["member"]
        inherits_constructors = name == declaration["scope"]
        unqualified = re.compile(rf"(?<![\w.])(?<!::){name}\b")
        if not inherits_constructors and not unqualified.search(code, declaration.end()):
            yield code.count("\n", 0, declaration.start()) + 1, name


def main() -> int:
    faults = [
        f"{file.relative_to(ROOT)}:{line}: '{name}' is declared and not used"
        for folder in FOLDERS
        for pattern in ("*.cpp", "*.cu")
        for file in sorted((ROOT / folder).rglob(pattern))
        for line, name in unused_names(file.read_text(encoding="utf-8"))
    ]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
