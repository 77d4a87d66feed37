"""Opens the pages of real recordings in headless Chromium."""

import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser

SKIPPED = 77
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
RECORDINGS = Path(os.environ["RECORDINGS"])
KERNELS = RECORDINGS / "concurrent-kernels"
TRACES = Path(__file__).parents[1] / "data/traces/own"
KERNEL_SYMBOL = b"_ZN9cuperturb9workloads4spinEyPNS0_11KernelStampE"


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.browser = Browser(CHROMIUM)
        cls.addClassCleanup(cls.browser.close)

    def show(self, *arguments, **how):
        self.page = self.folder / f"{self.id()}.{len(list(self.folder.iterdir()))}.html"
        with self.page.open("wb") as output:
            command = [os.environ["CUPERTURB"], *arguments, "--format", "html"]
            subprocess.run(command, stdout=output, check=True)
        self.browser.open(self.page, **how)

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requests(), [self.page.as_uri()])

    def of_each(self, selector, expression="it.textContent"):
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.browser.value_of(f"{elements}.map((it) => {expression})")

    def boxes(self, selector):
        return self.of_each(selector, "it.getBoundingClientRect().toJSON()")

    def axes(self):
        ticks = "[...it.querySelectorAll('.tick')].map((tick) => tick.textContent)"
        return self.of_each(".timelines svg[tabindex]", ticks)

    def point_at_a_kernel(self):
        label = self.boxes(".timelines .on-kernel")[0]
        place = label["x"] + 2, label["y"] + 5
        self.browser.mouse("mouseMoved", *place)
        return place

    def tip(self):
        return self.of_each(".tip > div")

    def test_the_verdict_comes_first_and_the_timelines_stand_side_by_side(self):
        self.show("report", KERNELS)
        self.assertIn("cupti-serial serializes your streams", self.of_each("main h1, main h2")[0])
        self.assertEqual(self.of_each(".panes select", "it.value"), ["reference", "cupti-serial"])
        left, right = self.boxes(".timelines svg[tabindex]")
        self.assertEqual(left["top"], right["top"])
        self.assertLess(left["right"], right["left"])
        self.assertEqual(self.axes(), [["0", "2 ms", "4 ms", "6 ms"]] * 2)
        self.assertIn("found: serialization", self.of_each(".on-finding"))
        # Two profilers in five rounds: the step, the time after warm-up and the whole.
        self.assertEqual(len(self.boxes(".samples .with")), 2 * 5 * 3)
        self.assertEqual(len(self.boxes(".samples .interval")), 2 * 3)
        self.assertTrue(self.boxes(".affinity .allowed"))

    def test_the_mouse_hovers_zooms_and_drags(self):
        self.show("report", KERNELS)
        start = self.axes()
        x, y = self.point_at_a_kernel()
        self.assertEqual(self.tip()[:2], ["cuperturb::workloads::spin", "1 × 1"])
        self.assertTrue(self.tip()[2].startswith("2.00 ms"), self.tip())

        for _ in range(4):
            self.browser.mouse("mouseWheel", x, y, deltaX=0, deltaY=-120, modifiers=2)
        zoomed = self.axes()
        self.assertIn("500 µs", zoomed[0])
        self.assertEqual(zoomed[0], zoomed[1])

        self.browser.mouse("mousePressed", x + 300, y, button="left", clickCount=1)
        self.browser.mouse("mouseMoved", x, y, button="left")
        self.browser.mouse("mouseReleased", x, y, button="left", clickCount=1)
        self.assertIn("2.0 ms", self.axes()[1])
        self.of_each("[aria-label='Reset the zoom']", "it.click()")
        self.assertEqual(self.axes(), start)

    def test_the_keyboard_does_the_same(self):
        self.show("report", KERNELS)
        start = self.axes()
        self.of_each(".timelines svg[tabindex]", "it.focus()")
        self.browser.press("+", "+", "ArrowRight")
        self.assertIn("4.0 ms", self.axes()[0])
        self.browser.press("0", "ArrowDown")
        self.assertEqual(self.axes(), start)
        self.assertEqual(self.tip()[0], "found: serialization")
        self.browser.press(".")
        self.assertTrue(self.tip()[2].endswith("from 0"), self.tip())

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
        self.assertTrue(self.of_each("h1")[0].startswith(profiler))
        self.assertIn(str(copy), self.of_each("code"))
        self.assertEqual(
            self.of_each("script, img, [onclick]", "it.type"), ["application/json", "module"]
        )

    def test_the_policy_would_stop_a_script_that_got_in(self):
        self.show("report", KERNELS)
        script = b"<script>document.title = 'ran'</script></main>"
        self.page.write_bytes(self.page.read_bytes().replace(b"</main>", script))
        self.browser.open(self.page)
        self.assertNotEqual(self.browser.value_of("document.title"), "ran")
        self.assertIn("Content Security Policy", str(self.browser.complaints()))
        self.show("report", KERNELS)

    def test_it_reads_without_javascript(self):
        self.show("report", KERNELS, scripts=False)
        self.assertEqual(self.axes(), [])
        self.assertIn("3.94× (3.92 to 3.96)", self.browser.value_of("document.body.innerText"))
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
            [it.text, document.querySelectorAll("svg[tabindex]")[1].textContent])"""
        drawn = dict(self.of_each(".timelines option", choose))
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

    def test_two_traces_and_two_results_stand_before_beside_after(self):
        traces = [TRACES / f"nsys-streams{name}.sqlite" for name in ("", "-launch-blocking")]
        self.show("compare", *traces)
        titles = [f"before: {traces[0].name}", f"after: {traces[1].name}"]
        self.assertEqual(self.of_each(".panes select", "it.value"), titles)
        self.assertIn("found: blocking-launch", self.of_each(".on-finding"))
        self.tearDown()

        self.show("compare", KERNELS, KERNELS)
        titles = ["before: cupti-serial", "after: cupti-serial"]
        self.assertEqual(self.of_each(".panes select", "it.value"), titles)
        self.assertEqual(len(self.boxes(".samples .with")), 5)


if __name__ == "__main__":
    if CHROMIUM is None:
        print("Skipped: Chromium is not installed.")
        sys.exit(SKIPPED)
    unittest.main()
