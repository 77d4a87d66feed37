"""The real program on recordings and real traces: each format parses, and agrees with the JSON."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from parsers import (
    SOURCE,
    Page,
    csv_rows,
    is_unprintable,
    needs_cmark,
    needs_jsonschema,
    schema_errors,
    spelled_out,
)

RECORDINGS = Path(os.environ["RECORDINGS"])
OWN = SOURCE / "tests/data/traces/own"
HISTORIC = SOURCE / "tests/data/traces/historic"


def cuperturb(*arguments: Any) -> subprocess.CompletedProcess:
    return subprocess.run([os.environ["CUPERTURB"], *arguments], capture_output=True, check=False)


@needs_cmark
@needs_jsonschema
class RealReports(unittest.TestCase):
    def check_formats(self, status: int, *arguments: Any) -> dict[str, str]:
        outputs = {}
        for form in ("text", "json", "markdown", "junit", "csv"):
            result = cuperturb(*arguments, "--fail-on", "any", "--format", form)
            self.assertEqual(result.returncode, status, result.stderr)
            outputs[form] = result.stdout.decode()
        report = json.loads(outputs["json"])
        self.assertEqual(schema_errors(report), [])
        record, checks = ("change", "changes") if report["upgrade"] else ("finding", "findings")
        self.check_csv(csv_rows(outputs["csv"]), record, report[checks])
        self.check_junit(ElementTree.fromstring(outputs["junit"]), status, report[checks])
        verdict = Page(outputs["markdown"]).text.splitlines()[0]
        self.assertEqual(verdict, outputs["text"].split("\n\n")[0].replace("\n", " "))
        return outputs

    def check_csv(self, rows: list[dict[str, str]], record: str, checks: list[Any]) -> None:
        def verdicts(items: list[Any]) -> set[tuple[str, ...]]:
            keys = ("workload", "profiler", "kind", "status")
            return {tuple(item[key] or "" for key in keys) for item in items}

        own = [row for row in rows if row["record"] == record]
        self.assertEqual(verdicts(own), verdicts(checks))
        evidence = [check["evidence"] for check in checks if check["evidence"]]
        figures = evidence if record == "change" else [one for each in evidence for one in each]
        self.assertEqual(
            [float(row["ratio"]) for row in own if row["ratio"]],
            [figure["ratio"] for figure in figures if figure["ratio"] is not None],
        )

    def check_junit(self, root: ElementTree.Element, status: int, checks: list[Any]) -> None:
        counted = {
            "tests": "testcase",
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }
        # Jenkins' schema allows no more than these on the root.
        self.assertLessEqual(set(root.attrib), {"name", "time", "tests", "failures", "errors"})
        for part in (root, *root):
            for attribute, tag in counted.items():
                if part is not root or attribute != "skipped":
                    self.assertEqual(int(part.get(attribute)), len(part.findall(f".//{tag}")))
        tests = root.findall(".//testcase")
        self.assertEqual(
            len({(test.get("classname"), test.get("name")) for test in tests}), len(tests)
        )
        self.assertGreaterEqual(len(tests), max(len(checks), 1))
        self.assertEqual(
            1 if int(root.get("failures")) else 3 if int(root.get("errors")) else 0, status
        )

    def test_an_experiment(self) -> None:
        self.check_formats(1, "report", RECORDINGS / "concurrent-kernels")

    def test_a_suite(self) -> None:
        self.check_formats(1, "report", RECORDINGS / "quick")

    def test_a_recorded_trace(self) -> None:
        self.check_formats(3, "report", RECORDINGS / "record")

    def test_a_trace_that_tells_little(self) -> None:
        outputs = self.check_formats(3, "report", HISTORIC / "streams-gtx280.txt")
        rows = csv_rows(outputs["csv"])
        totals = {row["metric"]: row["profiled"] for row in rows if row["record"] == "timeline"}
        self.assertEqual(totals["kernel_time_ns"], "")
        self.assertAlmostEqual(float(totals["overlap_share"]), 0.23, places=2)

    def test_two_traces(self) -> None:
        pair = OWN / "nsys-streams.sqlite", OWN / "nsys-streams-launch-blocking.sqlite"
        text = self.check_formats(1, "compare", *pair)["text"]
        self.assertRegex(text, "^In AFTER, streams are serialized")

    def test_an_upgrade(self) -> None:
        before = RECORDINGS / "concurrent-kernels"
        self.check_formats(0, "compare", before, before)
        self.check_formats(1, "compare", before, RECORDINGS / "concurrent-kernels-blocking")

    def test_a_fleet(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            suite = ("suite", "-w", "none", "-c", "nothing=true", "-p", "none", "--runs", "2")
            made = cuperturb(*suite, "-o", f"{folder}/made/%h")
            self.assertEqual(made.returncode, 0, made.stderr)
            (result,) = Path(folder, "made").iterdir()
            for node in ("before/n1", "before/n2", "before/n3", "after/n1"):
                shutil.copytree(result, Path(folder, node))
            outputs = self.check_formats(1, "compare", f"{folder}/before", f"{folder}/after")
        self.assertRegex(outputs["text"], r"\nMissing +n\[2-3\]\n")

    def test_an_awkward_kernel_name_in_an_awkward_path(self) -> None:
        name = '=<script>"|`\n\x1b[2J\u202e]]> @all'
        kernel = {"ph": "X", "cat": "kernel", "name": name, "pid": 0, "tid": 7, "ts": 10, "dur": 5}
        kernel["args"] = {"device": 0, "stream": 7, "correlation": 1}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, os.fsdecode(b"<img>\xff\x1b[a](b).json"))
            path.write_text(json.dumps({"schemaVersion": 1, "traceEvents": [kernel]}))
            outputs = self.check_formats(3, "report", path)
        shown = spelled_out(name.encode())
        page = Page(outputs["markdown"])
        for text in (outputs["text"], page.text):
            self.assertIn(shown, text)
            self.assertIn(spelled_out(os.fsencode(path)), text)
        self.assertFalse([tag for tag in page.tags if tag.split()[0] in ("script", "img", "a")])
        self.assertIn(name, [row["name"] for row in json.loads(outputs["json"])["breakdown"]])
        self.assertIn("'" + shown, [row["subject"] for row in csv_rows(outputs["csv"])])
        for output in outputs.values():
            self.assertLessEqual(set(filter(is_unprintable, output)), {"\r", "\n"})


class Usage(unittest.TestCase):
    def test_a_bad_format_is_refused_before_anything_runs(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            out, touch = Path(folder, "out"), ("touch", Path(folder, "ran"))
            for arguments, message in (
                (
                    ("run", "--format", "yaml", "-o", out, *touch),
                    "the formats are text, json, mark",
                ),
                (("record", "--format", "yaml", "-o", out, *touch), "unknown format 'yaml'"),
                (("suite", "--format", "yaml", "-o", out), "unknown format 'yaml'"),
                (("report", "--format", "yaml", out), "unknown format 'yaml'"),
                (("compare", "--format", "yaml", out, out), "unknown format 'yaml'"),
                (("run", "--dry-run", "--format", "csv", *touch), "it prints text or json"),
                (("suite", "--list", "--format", "html"), "it prints text or json"),
                (("doctor", "--format", "junit"), "it prints text or json"),
            ):
                result = cuperturb(*arguments)
                self.assertEqual((result.returncode, result.stdout), (2, b""), arguments)
                self.assertIn(message, result.stderr.decode())
            self.assertEqual(os.listdir(folder), [])
