"""The `cuperturb` command: it becomes the program, and leaves no trace of Python."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from cuperturb._program import PROGRAM


def main() -> NoReturn:
    # Python ignores these, and exec would pass that on.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    # In the C locale Python sets LC_CTYPE, which the measured program must not inherit.
    entries = Path("/proc/self/environ").read_bytes().split(b"\0")
    environment = dict(entry.split(b"=", 1) for entry in entries if b"=" in entry[1:])
    os.execve(PROGRAM, [str(PROGRAM), *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
