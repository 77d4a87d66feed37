"""The manual's commands work, and its links lead somewhere."""

import json
import lzma
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from follow import prepare
from pages import MANUAL, SOURCE, anchors_of, commands_of, links_of

CUPERTURB = Path(os.environ["CUPERTURB"]).resolve()
JOBS = SOURCE / "tests/data/jobs"
README = SOURCE / "README.md"
TUTORIAL = SOURCE / "docs/tutorial.md"


def unpack(job: str, folder: Path) -> None:
    folder.mkdir()
    archive = JOBS / f"{job}.tar.xz"
    subprocess.run(["tar", "-xf", archive, "-C", folder, "--strip-components=1"], check=True)


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self) -> None:
        pages = [*MANUAL, SOURCE / "CHANGELOG.md", *SOURCE.glob("tests/**/*.md")]
        links = [(page, link) for page in pages for link in links_of(page) if "://" not in link]
        self.assertTrue(links)
        broken = []
        for page, link in links:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.relative_to(SOURCE)}: {link}")
        self.assertFalse(broken, "\n".join(["", *broken]))

    def test_the_readme_leads_to_every_page(self) -> None:
        linked = {SOURCE / link.partition("#")[0] for link in links_of(README)}
        self.assertEqual(set(MANUAL) - linked, {README})


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name) / "reader"
        prepare(self.folder)

    def follow(self, page: Path) -> None:
        path = f"{CUPERTURB.parent}:{os.environ['PATH']}"
        lines = [each.line for each in commands_of(page) if not each.needs]
        self.assertTrue(lines)
        for line in lines:
            result = subprocess.run(
                line,
                shell=True,
                cwd=self.folder,
                env={**os.environ, "PATH": path, "CUDA_VISIBLE_DEVICES": ""},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
            self.assertEqual(result.returncode, 0, f"{line}\n{result.stderr.decode()}")

    def test_those_of_the_readme_run_without_a_gpu(self) -> None:
        self.follow(README)

    def test_those_of_the_tutorial_run_on_recorded_jobs(self) -> None:
        # These stand in for what its GPU commands leave.
        unpack("decoding", self.folder / "nsys")
        unpack("own-profiler", self.folder / "own")
        trace = lzma.decompress((JOBS / "own-profiler-trace.json.xz").read_bytes())
        (self.folder / "trace.json").write_bytes(trace)

        self.follow(TUTORIAL)

        self.assertTrue(
            json.loads((self.folder / "true.json").read_bytes())["cuperturb"]["rebuilt"]
        )
        self.assertIn(b"</html>", (self.folder / "report.html").read_bytes())

    def test_those_that_are_not_run_name_scripts_that_exist(self) -> None:
        lines = [
            each.line for page in (README, TUTORIAL) for each in commands_of(page) if each.needs
        ]
        scripts = re.findall(r"\S+\.(?:sh|py)\b", "\n".join(lines))
        self.assertTrue(scripts)
        places = (SOURCE, self.folder)
        absent = [name for name in scripts if not any((each / name).exists() for each in places)]
        self.assertEqual(absent, [])

    def test_every_page_uses_only_options_that_the_help_lists(self) -> None:
        lines = [each.line for page in MANUAL for each in commands_of(page)]
        calls = [call for line in lines for call in re.findall(r"(?:^| )cuperturb (\w.*)", line)]
        self.assertTrue(calls)
        for call in calls:
            command, *words = shlex.split(call, comments=True)
            printed = subprocess.check_output([CUPERTURB, command, "--help"], encoding="utf-8")
            listed = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", printed, re.MULTILINE)
            for word in words:
                if word in ("--", "|"):
                    break
                if word.startswith("-"):
                    self.assertIn(word.partition("=")[0], sum(listed, ()), call)
