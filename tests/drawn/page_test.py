"""Opens the pages of real recordings in headless Chromium."""

import base64
import json
import re
import shutil

from page_case import DATA, KERNELS, LAPTOP, RECORDINGS, PageCase, main

TRACES = DATA / "traces/own"
VISITS = DATA / "visits"
KERNEL_SYMBOL = b"_ZN9cuperturb9workloads4spinEyPNS0_11KernelStampE"


class PageTest(PageCase):
    def test_it_opens_on_the_verdicts_and_a_step_profiled_above_unprofiled(self):
        self.show("report", KERNELS, **LAPTOP)
        self.assertIn("cupti-serial serializes your streams", self.of_each("main h1, main h2")[0])
        shown = ["Typical step", "cupti-serial", "rebuilt"]
        self.assertEqual(self.of_each(".timelines select", "it.value"), shown)
        upper, lower = self.boxes(".pane > svg")
        self.assertEqual((upper["left"], upper["right"]), (lower["left"], lower["right"]))
        self.assertLess(upper["bottom"], lower["top"])
        self.assertLess(lower["bottom"], LAPTOP["height"])
        self.assertEqual(self.axes(), [["0", *(f"{ms} ms" for ms in range(1, 9))]] * 2)
        self.assertIn("found: serialization", self.of_each(".on-finding"))
        # Two profilers in five rounds: the step, the time after warm-up and the whole.
        self.assertEqual(len(self.boxes(".samples .with")), 2 * 5 * 3)
        self.assertEqual(len(self.boxes(".samples .interval")), 2 * 3)
        self.assertTrue(self.boxes(".affinity .allowed"))

    def test_checks_that_found_nothing_are_folded(self):
        self.show("report", RECORDINGS / "quick", "--workload", "graph-replay")
        self.assertIn("Inconclusive", self.text())
        self.assertNotRegex(self.text(), "Ruled out|Not applicable")
        self.click_on("#evidence-3 .quiet summary")
        self.assertRegex(self.text(), r"Ruled out\s+hang, crash, .*\s+Not applicable")

    def test_a_headline_links_to_its_evidence(self):
        self.show("report", KERNELS, **LAPTOP)
        self.assertNotIn("+0.7% (-0.4 to +1.7)", self.of_each("#evidence-2", "it.innerText")[0])
        self.click_on(".headlines a", 1)
        self.assertIn("+0.7% (-0.4 to +1.7)", self.of_each("#evidence-2", "it.innerText")[0])
        self.assertEqual(self.of_each(".pane select", "it.value"), ["cupti", "rebuilt"])

    def test_times_that_are_not_the_slowdown_are_folded(self):
        self.show("report", KERNELS)
        self.assertRegex(self.of_each(".samples", "it.innerText")[0], r"^step\s")
        self.assertNotIn("program time", self.of_each(".samples", "it.innerText")[0])
        self.click_on(".samples summary")
        self.assertIn("program time", self.of_each(".samples", "it.innerText")[0])

    def test_a_finding_gives_its_share_of_the_slowdown_and_no_second_figure(self):
        self.show("report", KERNELS)
        self.assertIn("It accounts for all of the slowdown.", self.text())
        self.assertNotIn("Program time", self.text())

    def test_a_figure_for_one_kernel_says_so(self):
        names = ("", "-launch-blocking")
        self.show("compare", *(TRACES / f"kineto-resnet18{name}.json.gz" for name in names))
        self.assertRegex(self.text(), r"launch of one kernel\s+12.0 µs\s+211 µs")

    def test_hostile_text_stays_text(self):
        kernel = b"</script><img src=x onerror=alert()>\"'\x1b\xff".ljust(len(KERNEL_SYMBOL), b"_")
        profiler = "<script>alert()</script>"
        copy = shutil.copytree(KERNELS, self.folder / "<b onclick=\"'>")
        for file in copy.glob("runs/*/*"):
            content = file.read_bytes().replace(KERNEL_SYMBOL, kernel)
            file.write_bytes(content.replace(b"burst", b"<!--\xff"))
        plan = copy / "experiment.json"
        plan.write_text(plan.read_text().replace('"cupti-serial"', json.dumps(profiler)))

        self.show("report", copy)
        self.point_at_a_kernel()
        self.assertEqual(
            self.tip()[0].rstrip("_"), "</script><img src=x onerror=alert()>\"'\\x1b\\xff"
        )
        self.assertIn("<!--\\xff", self.of_each(".on-range"))
        name = self.tip()[0]
        self.click_on(".timelines .on-kernel")
        self.browser.press("/")
        self.browser.send("Input.insertText", text="<img")
        self.assertEqual(self.of_each(".selection b, .results button"), [name, name])
        self.assertTrue(self.of_each("h1")[0].startswith(profiler))
        self.assertIn(str(copy), self.of_each("code"))
        self.assertEqual(
            self.of_each("script, img, [onclick]", "it.type"), ["application/json", "module"]
        )

    def test_the_policy_would_stop_a_script_that_got_in(self):
        self.show("report", KERNELS)
        script = b"<script>document.title = 'ran'</script></main>"
        altered = self.folder / "altered.html"
        altered.write_bytes(self.page.read_bytes().replace(b"</main>", script))
        self.browser.open(altered)
        self.assertNotEqual(self.browser.value_of("document.title"), "ran")
        self.assertIn("Content Security Policy", str(self.browser.complaints()))
        self.show("report", KERNELS)

    def test_it_reads_without_javascript(self):
        self.show("report", KERNELS, scripts=False)
        self.assertEqual(self.axes(), [])
        self.assertIn("3.94× (3.92 to 3.96)", self.text())
        self.assertEqual([box["width"] > 50 for box in self.boxes("rect.kernel")], [True] * 8)

    def test_it_is_dark_on_request_but_prints_light(self):
        paper = "getComputedStyle(document.body).backgroundColor"
        self.show("report", KERNELS, scheme="dark")
        self.assertEqual(self.browser.value_of(paper), "rgb(20, 24, 29)")
        dark = {"name": "prefers-color-scheme", "value": "dark"}
        self.browser.send("Emulation.setEmulatedMedia", media="print", features=[dark])
        self.assertEqual(self.browser.value_of(paper), "rgb(255, 255, 255)")
        self.assertTrue(
            base64.b64decode(self.browser.send("Page.printToPDF")["data"]).startswith(b"%PDF")
        )

    def test_every_choice_of_the_menus_draws(self):
        self.show("report", RECORDINGS / "nvcc-kernels")
        choose = """(it.selected = true, it.parentNode.dispatchEvent(new Event("change")),
            [it.text, document.querySelectorAll("svg[tabindex]")[0].textContent])"""
        drawn = dict(reversed(self.of_each(".timelines option", choose)))  # Of the first menus.
        self.assertIn("found: slowdown (whole run)", drawn["cupti-serial"])
        self.assertIn("blocking-launch", drawn["launch-blocking"])
        self.assertNotIn("found", drawn["cupti"])

    def test_it_fits_a_phone(self):
        self.show("report", RECORDINGS / "copy-overlap", width=380)
        self.assertLessEqual(self.browser.value_of("document.documentElement.scrollWidth"), 380)

    def test_a_suite_draws_each_workload_when_it_is_unfolded(self):
        self.show("report", RECORDINGS / "quick")
        self.assertEqual(len(self.axes()), 2)
        workloads = self.of_each(".workload", "it.open = true")
        self.browser.settle()
        self.assertEqual([bool(axis) for axis in self.axes()], [True] * 2 * len(workloads))

    def test_each_cell_of_a_suite_links_to_evidence_with_the_same_figure(self):
        self.show("report", RECORDINGS / "quick", **LAPTOP)
        target = "document.querySelector(it.hash)"
        workload = "it.closest('tr').cells[0].textContent"
        heading = "it.closest('table').rows[0].cells[it.parentNode.cellIndex].textContent"
        cells = self.of_each(
            "td > a",
            f"[{workload}, {heading}, it.textContent, "
            f"{target}.closest('.workload').querySelector('h3').textContent, {target}.textContent]",
        )
        self.assertEqual(len(cells), 5 * 5 + 1)
        figures = 0
        for row, column, cell, section, evidence in cells:
            self.assertEqual(row, section)
            self.assertIn(cell if column == "its own causes" else column, evidence)
            for figure in re.findall(r"[+\d.]+[%×]", cell):
                self.assertIn(f" changes by {figure} (", evidence)
                figures += 1
        self.assertEqual(figures, 10)

        index = [cell[:2] for cell in cells].index(["graph-replay", "launch-blocking"])
        self.click_on("td > a", index)
        self.assertIn("cuGraphLaunch waits out", self.of_each(":target", "it.innerText")[0])
        self.assertTrue(0 <= self.boxes(":target")[0]["top"] < 100)
        runs = self.of_each(".workload:has(:target) .pane select", "it.value")
        self.assertEqual(runs, ["launch-blocking", "rebuilt"])

    def test_an_upgrade_says_its_outcome_gpu_dates_and_changes_also_in_print(self):
        visits = VISITS / "visit1.json", VISITS / "visit1-planted-blocking.json"
        for scripts, media in ((True, "screen"), (True, "print"), (False, "print")):
            self.show("compare", *visits, scripts=scripts)
            self.browser.send("Emulation.setEmulatedMedia", media=media)
            text = " ".join(self.text().split())
            self.assertIn(
                "FAIL by --fail-on any GPU driver measured "
                "BEFORE NVIDIA H200 580.178.04 2026-12-25 17:04 UTC "
                "AFTER NVIDIA H200 580.178.04 2026-12-25 17:05 UTC",
                text,
            )
            self.assertIn("worse concurrent-kernels cuLaunchKernel 12.8 µs 1.89 ms", text)
            self.assertIn("Changes in interference", text)
            self.assertEqual(self.of_each(".wide td", "it.innerText").count("worse"), 26)

    def test_an_upgrades_outcome_is_the_exit_status(self):
        before = VISITS / "visit1.json"
        for after, gate, status, outcome in (
            ("visit1-planted-blocking.json", "blocking-launch", 1, "FAIL"),
            ("visit1-planted-blocking.json", "hang,crash", 0, "PASS"),
            ("h100-visit2.json", "any", 3, "INCONCLUSIVE"),
        ):
            self.show("compare", before, VISITS / after, "--fail-on", gate, status=status)
            self.assertEqual(self.of_each(".outcome > p"), [f"{outcome} by --fail-on {gate}"])
            self.assertIn(outcome, self.browser.value_of("document.title"))

    def test_two_traces_and_two_results_stand_after_above_before(self):
        traces = [TRACES / f"nsys-streams{name}.sqlite" for name in ("", "-launch-blocking")]
        self.show("compare", *traces)
        titles = [f"after: {traces[1].name}", f"before: {traces[0].name}"]
        self.assertEqual(self.of_each(".pane select", "it.value"), titles)
        self.assertIn("found: blocking-launch", self.of_each(".on-finding"))
        self.tearDown()

        self.show("compare", KERNELS, KERNELS)
        titles = ["after: cupti-serial", "before: cupti-serial"]
        self.assertEqual(self.of_each(".pane select", "it.value"), titles)
        self.assertEqual(len(self.boxes(".samples .with")), 5)


if __name__ == "__main__":
    main()
