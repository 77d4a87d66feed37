"""run(), report(), compare() and correct(), with the real program."""

import contextlib
import io
import json
import os
import pickle
import shutil
from pathlib import Path

import cuperturb
from package_case import (
    JOB,
    RECORDINGS,
    TRACES,
    PackageCase,
    needs_doubles,
    simulated,
    simulated_gpu,
    status_of,
)


class Run(PackageCase):
    @needs_doubles
    def test_a_finding_is_a_result_even_where_it_sets_the_exit_status(self):
        result = cuperturb.run(
            simulated("concurrent", "9"),
            profilers=["cupti-serial", "none"],
            env=simulated_gpu(),
            runs=5,
            threshold=25,
            fail_on=["serialization", "crash"],
        )
        self.assertEqual(result.exit_status, 1)
        self.assertEqual(status_of(result, "serialization", "cupti-serial"), "found")
        self.assertNotEqual(status_of(result, "serialization", "none"), "found")
        self.assertEqual(result.experiment.gpu, "Simulated GPU")
        self.assertEqual(result.experiment.threshold_percent, 25)
        self.assertTrue(str(result).startswith("cupti-serial serializes your streams"))

    def test_words_reach_the_program_as_they_are(self):
        command = ["echo", "--runs", "", "a b", Path("é")]
        result = cuperturb.run(
            command, profilers="none", quick=True, explain=False, seed=0, timeout=None, output="-o"
        )
        self.assertEqual(result.experiment.command, [str(word) for word in command])
        self.assertEqual((result.experiment.provisional, result.experiment.seed), (True, 0))
        self.assertEqual(Path(result), self.folder / "-o")

    def test_a_result_is_found_again_from_another_folder_and_can_be_resumed(self):
        Path("job").mkdir()
        result = cuperturb.run(["touch", "ran"], profilers=["none"], cwd="job", runs=1)
        self.assertTrue(Path("job/ran").exists())
        os.chdir("/")
        self.assertIn("touch ran", result.render("markdown"))
        self.assertEqual(cuperturb.report(result).findings, result.findings)
        self.assertEqual(cuperturb.run(resume=result, runs=2).experiment.rounds, 2)

    def test_a_warning_of_the_program_is_passed_on(self):
        Path("docker").symlink_to(shutil.which("true"))
        with contextlib.redirect_stderr(io.StringIO()) as remarks:
            cuperturb.run(["./docker", "run", "image"], profilers=["none"], quick=True)
        self.assertIn("container", remarks.getvalue())


class StoredResults(PackageCase):
    def test_an_inconclusive_gate_is_no_error(self):
        result = cuperturb.report(JOB, fail_on="kernel-time")
        self.assertEqual(result.exit_status, 3)
        self.assertEqual(status_of(result, "kernel-time", "torch"), "inconclusive")

    def test_compare_keeps_the_order_of_its_paths(self):
        paths = [TRACES / "nsys-streams.sqlite", TRACES / "nsys-streams-launch-blocking.sqlite"]
        result = cuperturb.compare(*paths)
        self.assertEqual([Path(trace.path) for trace in result.traces], paths)
        self.assertEqual(status_of(result, "blocking-launch", None), "found")
        self.assertIn("blocking-launch", repr(result))

    def test_correct_writes_a_profile(self):
        correction = cuperturb.correct(cuperturb.report(JOB), "true.json")
        self.assertEqual(correction.path, self.folder / "true.json")
        self.assertTrue(json.loads(correction.path.read_text())["traceEvents"])
        self.assertIn("rebuilt", str(correction))

    def test_an_untrusted_correction_is_no_error_and_has_no_path(self):
        experiment = RECORDINGS / "quick/01-shared"
        correction = cuperturb.correct(experiment, "true.json", profiler="cupti-serial")
        self.assertEqual((correction.path, correction.exit_status), (None, 3))
        self.assertIn("Nothing was written", correction.text)


class Errors(PackageCase):
    def test_they_have_the_programs_message(self):
        for call, message in [
            (lambda: cuperturb.report("absent"), "absent"),
            (lambda: cuperturb.report(".", no_such=1), "unrecognised option '--no-such=1'"),
            (lambda: cuperturb.compare("one"), "^'compare' takes two paths"),
            (lambda: cuperturb.correct("absent", "out.json.gz"), "leave out .gz"),
            (lambda: cuperturb.run(), "^no program given"),
            (lambda: cuperturb.run(["false"], profilers=["none"]), "exits with status 1"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(cuperturb.Error, message) as raised:
                call()
            self.assertEqual(raised.exception.exit_status, 2)

    def test_a_killed_program_is_one(self):
        with self.assertRaisesRegex(cuperturb.Error, "'cuperturb run' ended by signal 9"):
            cuperturb.run(["true"], profilers=["none"], prepare="kill -KILL $PPID")

    def test_they_pass_between_processes(self):
        error = pickle.loads(pickle.dumps(cuperturb.Error("no", 2)))
        self.assertEqual((str(error), error.exit_status), ("no", 2))

    def test_misuse_is_refused_before_anything_runs(self):
        for call, message in [
            (lambda: cuperturb.run("python train.py"), "list of words"),
            (lambda: cuperturb.run(["true"], format="text"), "render"),
            (lambda: cuperturb.run(["true"], dry_run=True), "dry_run"),
            (lambda: cuperturb.run(["true"], metric={"a": "b"}), "^metric takes"),
            (lambda: cuperturb.run(["true"], profilers="none", profiler="nsys"), "one of them"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(TypeError, message):
                call()
        self.assertEqual(list(self.folder.iterdir()), [])
