#!/usr/bin/env python3
"""Runs a page's commands as they are printed, with their output and wall times. It needs a GPU.

Blocks marked `sh build` are left out, so cuperturb must be on the PATH already.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path

from pages import SOURCE, commands_of


def prepare(folder: Path) -> None:
    """Gives a new folder the files that the pages' commands name."""
    folder.mkdir(parents=True)
    shutil.copy(SOURCE / "examples/train.py", folder)
    (folder / "tests").symlink_to(SOURCE / "tests")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder to run them in")
    options = parser.parse_args()
    commands = [each.line for each in commands_of(options.page) if each.needs != "build"]
    prepare(options.folder)
    for line in commands:
        print(f"$ {line}", flush=True)
        start = time.monotonic()
        status = subprocess.call(line, shell=True, cwd=options.folder, stdin=subprocess.DEVNULL)
        print(f"[status {status} after {time.monotonic() - start:.1f} s]\n", flush=True)
        if status != 0:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
