"""Signals, exit statuses and the environment, from a function and from the command."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import cuperturb
from package_case import PackageCase

COMMAND = [sys.executable, "-B", "-m", "cuperturb"]
PROGRAM = Path(cuperturb.__file__).parent / "bin/cuperturb"
# It names its supervisor, itself and a child of its own, and then waits.
JOB = ["sh", "-c", "sleep 600 & echo $PPID $$ $! >pids.new; mv pids.new pids; wait"]
CALLER = f"""
import signal, sys, cuperturb
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    cuperturb.run({JOB}, profilers=["none"])
except KeyboardInterrupt:
    sys.exit(42)
"""


class Processes(PackageCase):
    def start(self, command):
        """Returns once the job runs: the process, and the job's three pids."""
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        while not Path("pids").exists():
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        return process, [int(word) for word in Path("pids").read_text().split()]

    def check_interruption(self, send):
        caller, pids = self.start([sys.executable, "-B", "-c", CALLER])
        send(caller.pid, signal.SIGINT)
        self.assertEqual(caller.wait(), 42)
        self.assertEqual([pid for pid in pids if Path(f"/proc/{pid}").exists()], [])

    def test_ctrl_c_on_a_terminal_leaves_no_process(self):
        self.check_interruption(os.killpg)

    def test_interrupting_python_alone_leaves_no_process(self):
        self.check_interruption(os.kill)

    def test_the_command_becomes_the_program(self):
        process, _ = self.start([*COMMAND, "run", "-p", "none", "--", *JOB])
        self.assertEqual(Path(f"/proc/{process.pid}/exe").resolve(), PROGRAM.resolve())
        process.terminate()
        self.assertEqual(process.wait(), 130)

    def test_the_command_passes_on_nothing_of_python(self):
        def seen_through(command):
            probe = 'echo "${LC_CTYPE-unset}" >seen; grep SigIgn /proc/$PPID/status >>seen'
            subprocess.run(
                [*command, "run", "--quick", "-p", "none", "--", "sh", "-c", probe],
                env={name: os.environ[name] for name in ("PATH", "PYTHONPATH")},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                check=True,
            )
            return Path("seen").read_text()

        self.assertEqual(seen_through(COMMAND), seen_through([PROGRAM]))
