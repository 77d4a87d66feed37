"""Tells whether a profiler changes how a CUDA program runs.

Each function starts the command of its name. A keyword is that command's long option:
`max_runs=10` is `--max-runs 10`, `quick=True` is `--quick`, and a list repeats the option.
`cuperturb COMMAND --help` lists them.
"""

from cuperturb import types
from cuperturb._commands import compare, correct, report, run
from cuperturb._program import Error
from cuperturb._results import Correction, Result

__all__ = ["Correction", "Error", "Result", "compare", "correct", "report", "run", "types"]
