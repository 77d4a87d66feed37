"""What the tests of the Python package have in common."""

import os
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
RECORDINGS = Path(os.environ["RECORDINGS"])
JOB = Path(os.environ["JOB"])
TRACES = ROOT / "tests/data/traces/own"
VISITS = ROOT / "tests/data/visits"

needs_doubles = unittest.skipUnless("FAKE_CUPTI" in os.environ, "built without the CUDA Toolkit")


def simulated(*arguments):
    return [os.environ["SIMULATED_PROGRAM"], *arguments]


def simulated_gpu():
    return {
        **os.environ,
        "LD_LIBRARY_PATH": os.environ["FAKE_DRIVER_DIR"],
        "CUPERTURB_CUPTI_PATH": os.environ["FAKE_CUPTI"],
    }


def status_of(result, kind, profiler):
    (finding,) = (
        each for each in result.findings if (each.kind, each.profiler) == (kind, profiler)
    )
    return finding.status


class PackageCase(unittest.TestCase):
    """Each test starts in an empty folder."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        self.folder = Path(scratch.name).resolve()
        os.chdir(self.folder)
