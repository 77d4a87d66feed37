"""`cuperturb correct` on real recordings, with its files read by another JSON parser."""

import gzip
import json
import lzma
import os
import resource
import shlex
import shutil
import signal
import sqlite3
import statistics
import subprocess
import tempfile
import unittest
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path

DATA = Path(__file__).resolve().parents[1] / "data"
RECORDINGS = Path(os.environ["RECORDINGS"])
JOB = Path(os.environ["JOBS"]) / "own-profiler"
TEXT = lzma.decompress((DATA / "jobs/own-profiler-trace.json.xz").read_bytes())
WORK = ("kernel", "gpu_memcpy", "gpu_memset")


def parsed(text):
    return json.loads(text, parse_float=Decimal)


def spans(trace, *categories):
    return [each for each in trace["traceEvents"] if each.get("cat") in categories]


def median_step_ms(trace):
    ranges = spans(trace, "user_annotation")
    steps = [each["dur"] for each in ranges if each["name"].startswith("ProfilerStep")]
    return float(statistics.median(steps)) / 1000


def without(event, *keys):
    return {key: value for key, value in event.items() if key not in keys}


def product(numbers):
    return numbers[0] * numbers[1] * numbers[2]


def write_as_nsys(trace, path):
    """The same records in the tables of an export."""
    place = "start, end, deviceId, streamId, correlationId, globalPid"
    database = sqlite3.connect(path)
    database.executescript(f"""
        create table StringIds(id integer primary key, value);
        create table CUPTI_ACTIVITY_KIND_KERNEL({place}, demangledName,
                                                gridX, gridY, gridZ, blockX, blockY, blockZ);
        create table CUPTI_ACTIVITY_KIND_MEMCPY({place}, bytes, copyKind, srcKind, dstKind);
        create table CUPTI_ACTIVITY_KIND_MEMSET({place}, bytes);
        create table CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId, nameId);
        create table NVTX_EVENTS(start, end, globalTid, eventType, text);""")
    process = 1755 << 24
    names = defaultdict(lambda: len(names))
    for event in spans(trace, *WORK, "cuda_runtime", "cuda_driver", "user_annotation"):
        args, category = event["args"], event["cat"]
        row = [int((event["ts"] - 7741336000000 + more) * 1000) for more in (0, event["dur"])]
        if category in WORK:
            row += [0, args["stream"], args["correlation"], process]
        if category == "kernel":
            table, more = "KERNEL", [names[event["name"]], *args["grid"], *args["block"]]
        elif category == "gpu_memcpy":
            kinds = [2, 2, 1] if "DtoH" in event["name"] else [8, 2, 2]
            table, more = "MEMCPY", [args["bytes"], *kinds]
        elif category == "gpu_memset":
            table, more = "MEMSET", [args["bytes"]]
        elif category == "user_annotation":
            table, more = None, [process + event["tid"], 59, event["name"]]
        else:
            table = "RUNTIME"
            more = [process + event["tid"], args["correlation"], names[event["name"]]]
        table = f"CUPTI_ACTIVITY_KIND_{table}" if table else "NVTX_EVENTS"
        database.execute(
            f"insert into {table} values({','.join('?' * len(row + more))})", row + more
        )
    database.executemany("insert into StringIds(value, id) values(?, ?)", names.items())
    database.commit()
    database.close()


class Correct(unittest.TestCase):
    original = parsed(TEXT)

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.output = self.folder / "true.json"

    def file(self, content, name="trace.json"):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def correct(self, *arguments, **options):
        command = [os.environ["CUPERTURB"], "correct", *arguments, "-o", self.output]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    def corrected(self, *arguments):
        result = self.correct(*arguments)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        trace = parsed(self.output.read_bytes())
        self.output.unlink()
        self.assertTrue(trace["cuperturb"]["rebuilt"])
        self.assertLess(trace["cuperturb"]["wait_error"], trace["cuperturb"]["error_bound"])
        self.assertIn("Rebuilt by cuperturb", trace["traceEvents"].pop()["name"])
        return trace

    def check_refused(self, words, *arguments, status=2, **options):
        result = self.correct(*arguments, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertIn(words, " ".join((result.stdout + result.stderr).split()))
        self.assertFalse(self.output.exists())

    def check_is_the_plain_job(self, trace):
        # In the unprofiled run the job's own clock gave medians of 9.0 to 9.6 ms.
        self.assertAlmostEqual(median_step_ms(trace), 9.3, delta=0.5)
        calls = {
            each["args"].get("correlation"): each
            for each in spans(trace, "cuda_runtime", "cuda_driver")
        }
        end = 0
        for work in sorted(spans(trace, *WORK), key=lambda each: each["ts"]):
            self.assertGreaterEqual(work["ts"], max(end, calls[work["args"]["correlation"]]["ts"]))
            end = work["ts"] + work["dur"]
        starts = {
            (each["pid"], each["tid"], each["ts"])
            for each in trace["traceEvents"]
            if each["ph"] == "X"
        }
        flows = spans(trace, "ac2g", "fwdbwd")
        self.assertGreater(len(flows), 6000)
        self.assertTrue(all((each["pid"], each["tid"], each["ts"]) in starts for each in flows))

    def test_kineto_keeps_all_but_its_times(self):
        path = self.file(TEXT)
        trace = self.corrected(JOB, "--trace", path)
        self.assertEqual(path.read_bytes(), TEXT)
        self.assertAlmostEqual(median_step_ms(self.original), 20.7, delta=0.2)
        self.check_is_the_plain_job(trace)
        self.assertEqual(
            without(trace, "cuperturb", "traceEvents"), without(self.original, "traceEvents")
        )
        self.assertEqual(len(trace["traceEvents"]), len(self.original["traceEvents"]))
        moments = defaultdict(list)
        for old, new in zip(self.original["traceEvents"], trace["traceEvents"]):
            times = ("ts",) if old.get("cat") in WORK else ("ts", "dur")
            self.assertEqual(without(old, *times), without(new, *times))
            if old["ph"] == "X":
                row = moments[old["pid"], old["tid"]]
                row += [(old["ts"], new["ts"]), (old["ts"] + old["dur"], new["ts"] + new["dur"])]
        # So every stack is nested as it was.
        for row in moments.values():
            moved = [new for _, new in sorted(row)]
            self.assertTrue(moved == sorted(moved))

    def test_other_spellings_give_the_same_times(self):
        small = {
            **self.original,
            "traceEvents": spans(self.original, *WORK, "cuda_runtime", "cuda_driver"),
        }

        def times(value, **options):
            text = json.dumps(value, default=lambda number: f"<{number}>", **options)
            path = self.file(gzip.compress(text.replace('"<', "").replace('>"', "").encode(), 1))
            return [
                (each["ts"], each["dur"])
                for each in self.corrected(JOB, "--trace", path)["traceEvents"]
            ]

        usual = times(small)
        self.assertEqual(times(small["traceEvents"]), usual)
        self.assertEqual(times({"traceEvents": [], **small}, indent=1), usual)
        self.assertEqual(times(small, sort_keys=True), usual)
        rows = [
            {**each, "tid": 99} if each["cat"] in WORK else each for each in small["traceEvents"]
        ]
        self.assertEqual(times(rows), usual)

    def test_trailing_commas_are_left_out(self) -> None:
        head, events = TEXT.split(b'"traceEvents"')
        events = events[: events.rindex(b"}")] + b', "quoted": "a\\",]",\n}'
        text = head + b'"list": [1, ], "traceEvents"' + events
        trace = self.corrected(JOB, "--trace", self.file(text))
        self.assertEqual((trace["list"], trace["quoted"]), ([1], 'a",]'))

    def test_a_profile_in_the_runs_folder_is_found(self):
        experiment = shutil.copytree(JOB, self.folder / "experiment")
        self.check_refused("name it with --trace", experiment)
        (experiment / "runs/003-profiled-p1/torch-1577.json").write_bytes(TEXT)
        self.assertAlmostEqual(median_step_ms(self.corrected(experiment)), 9.3, delta=0.5)

    def test_the_command_that_a_report_offers_works(self):
        job = JOB.parent / "graph-decoding"
        program = os.environ["CUPERTURB"]
        report = subprocess.run([program, "report", job], capture_output=True, check=True)
        offered = next(line for line in report.stdout.splitlines() if b"cuperturb correct" in line)
        with tempfile.TemporaryDirectory() as folder:
            words = [program, *shlex.split(offered.decode())[1:]]
            self.assertEqual(subprocess.run(words, cwd=folder, check=False).returncode, 0)
            self.assertTrue(Path(folder, "true.json").exists())

    def test_nsys_gives_kernels_copies_calls_and_ranges(self):
        write_as_nsys(self.original, self.folder / "nsys.sqlite")
        trace = self.corrected(JOB, "--trace", self.folder / "nsys.sqlite")
        self.check_is_the_plain_job(trace)
        for category in (*WORK, "cuda_driver", "user_annotation"):
            self.assertEqual(len(spans(trace, category)), len(spans(self.original, category)))
        self.assertEqual(
            Counter((each["dur"], each["args"]["blocks"]) for each in spans(trace, "kernel")),
            Counter(
                (each["dur"], product(each["args"]["grid"]))
                for each in spans(self.original, "kernel")
            ),
        )

    def test_serialized_kernels_overlap_again_for_report(self):
        result = self.correct(RECORDINGS / "concurrent-kernels", "-p", "cupti-serial")
        self.assertRegex(result.stdout, r"step +8\.0\d ms +2\.0\d ms")
        command = [os.environ["CUPERTURB"], "report", "--format", "json", self.output]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        self.assertEqual(report["traces"][0]["timeline"]["peak_concurrent_kernels"], 4)
        self.assertIn("rebuilt by cuperturb", " ".join(report["traces"][0]["remarks"]))

    def test_the_file_says_what_its_profile_cannot_tell(self):
        def notes(*arguments):
            return " ".join(self.corrected(*arguments)["cuperturb"]["notes"])

        self.assertIn("at once is unknown", notes(JOB.parent / "whole-graphs"))
        self.assertIn("starting and ending it", notes(JOB.parent / "graph-decoding"))
        serial = notes(RECORDINGS / "concurrent-kernels", "-p", "cupti-serial")
        self.assertIn("Each kernel is shortened", serial)
        self.assertNotIn("starting and ending it", serial)

    def test_a_whole_graph_is_no_kernel_for_report(self):
        self.assertEqual(self.correct(JOB.parent / "whole-graphs").returncode, 0)
        command = [os.environ["CUPERTURB"], "report", "--format", "json", self.output]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        self.assertEqual(report["traces"][0]["timeline"]["kernels"], 264)
        self.assertIn("graph", " ".join(report["warnings"]))

    def test_past_the_bound_nothing_is_written(self):
        self.check_refused("is late", RECORDINGS / "controls/01-shared", "-p", "legacy", status=3)
        experiment = RECORDINGS / "quick/01-shared"
        self.check_refused("cannot be trusted", experiment, "-p", "cupti-serial", status=3)
        self.check_refused("graph without times", experiment, "-p", "cupti-serial", status=3)

    def test_work_without_its_calls_is_not_trusted(self):
        events = spans(self.original, *WORK, "cuda_runtime", "cuda_driver")
        strays = [
            {**each, "args": {**each["args"], "correlation": 0}}
            for each in spans(self.original, "kernel")[::4]
        ]
        path = self.file(json.dumps(events + strays, default=float).encode())
        self.check_refused("cannot be tied", JOB, "--trace", path, status=3)

    def test_other_work_is_refused_with_its_first_difference(self):
        other = DATA / "traces/own/kineto-resnet18.json.gz"
        self.check_refused(
            "not of the same work as run 004-baseline: at its submit 1,", JOB, "--trace", other
        )
        reshaped = self.file(TEXT.replace(b'"grid": [768, 1, 1]', b'"grid": [769, 1, 1]'))
        self.check_refused("at its submit 2, the profile has", JOB, "--trace", reshaped)
        self.check_refused("(769 × 128), and the run has", JOB, "--trace", reshaped)

    def test_no_file_is_overwritten_or_left_half_written(self):
        experiment = RECORDINGS / "deep-queue"

        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.check_refused("File too large", experiment, preexec_fn=limit_files)
        self.output.write_text("mine")
        result = self.correct(experiment)
        self.assertEqual((result.returncode, self.output.read_text()), (2, "mine"))
        self.assertIn("exists already", result.stderr)

    def test_bad_input_is_named(self):
        self.check_refused("is a suite result", RECORDINGS / "quick")
        self.check_refused("has no profiler 'ncu'", JOB, "-p", "ncu")
        self.check_refused("has no ranks", JOB, "--rank", "0")
        self.check_refused("No such file", JOB, "--trace", self.folder / "absent")
        self.check_refused("is no plain file", JOB, "--trace", self.folder)
        log = DATA / "traces/historic/cuda-profile-9800gx2.log"
        self.check_refused("does not tie", JOB, "--trace", log)
        damaged = self.file(TEXT.replace(b'"ph": "M", "ts"', b'"ph" "M", "ts"', 1))
        self.check_refused("not valid JSON", JOB, "--trace", damaged)
        again = self.file(TEXT.replace(b"{", b'{"cuperturb": {},', 1))
        self.check_refused("corrected already", JOB, "--trace", again)
