"""Uses the timelines in headless Chromium, with the mouse and the keyboard."""

import itertools
import re
import shutil

import made_up_trace
from page_case import DATA, KERNELS, LAPTOP, RECORDINGS, PageCase, main


class TimelinesCase(PageCase):
    def selection(self):
        return self.of_each(".selection :is(b, span)")

    def search(self, text):
        self.of_each("[type=search]", "(it.focus(), it.select())")
        self.browser.send("Input.insertText", text=text)

    def results(self):
        return self.of_each(".results tr:has(td)", "[...it.cells].map((cell) => cell.textContent)")

    def focus_on_pane(self, number):
        self.of_each(".pane > svg", f"index === {number} && it.focus()")

    def pane_of(self, selector):
        """The number of the pane that has it in view, or nothing."""
        found = self.of_each(".pane > svg", f"it.querySelector('{selector}') !== null")
        return found.index(True) if True in found else None


class RecordingTest(TimelinesCase):
    def test_the_mouse_hovers_zooms_and_drags(self):
        self.show("report", KERNELS)
        start = self.axes()
        x, y = self.point_at_a_kernel()
        self.assertEqual(self.tip()[:2], ["cuperturb::workloads::spin", "1 × 1"])
        self.assertTrue(self.tip()[2].startswith("2.00 ms"), self.tip())

        for _ in range(4):
            self.browser.mouse("mouseWheel", x, y, deltaX=0, deltaY=-120, modifiers=2)
        zoomed = self.axes()
        self.assertIn("200 µs", zoomed[0])
        self.assertEqual(zoomed[0], zoomed[1])

        self.browser.mouse("mousePressed", x + 600, y, button="left", clickCount=1)
        self.browser.mouse("mouseMoved", x, y, button="left")
        self.browser.mouse("mouseReleased", x, y, button="left", clickCount=1)
        self.assertIn("3.0 ms", self.axes()[1])
        self.of_each("[aria-label='Reset the zoom']", "it.click()")
        self.assertEqual(self.axes(), start)

    def test_the_keyboard_does_the_same(self):
        self.show("report", KERNELS)
        start = self.axes()
        self.focus_on_pane(0)
        self.browser.press("+", "+", "ArrowRight")
        self.assertIn("4.0 ms", self.axes()[0])
        self.browser.press("0", "ArrowDown")
        self.assertEqual(self.axes(), start)
        self.assertEqual(self.selection()[0], "found: serialization")
        self.assertTrue(self.selection()[2].endswith("from 0"), self.selection())
        self.browser.press(".")
        self.assertIn("from 8.1 ms", self.selection()[2])
        self.browser.press("Escape")
        self.assertEqual(self.selection(), [])

    def test_panning_and_zooming_stop_at_the_ends(self):
        self.show("report", KERNELS)
        self.choose("Part of the run", "The whole run")
        self.focus_on_pane(0)
        for key in ("ArrowRight", "ArrowLeft", "-"):
            self.browser.press(*[key] * 60)
            at_the_end = self.axes()
            self.browser.press(key)
            self.assertEqual(self.axes(), at_the_end)
            self.assertTrue(self.boxes(".pane :is(path.call, path.wait)"))

    def test_a_pane_that_lacks_kernels_says_so_and_claims_no_gaps_or_twins(self):
        self.show("report", RECORDINGS / "quick", "--workload", "graph-replay", **LAPTOP)
        self.assertEqual(self.of_each(".lack"), ["", ""])
        self.choose("Run", "cupti-serial")
        lack, none = self.of_each(".lack")
        self.assertRegex(lack, "^Only 4 of 48 kernels are drawn here.* lacks 924 kernels")
        self.assertEqual(none, "")
        self.assertEqual([bool(gaps) for gaps in self.of_each(".gaps")], [False, True])
        self.assertLess(self.boxes(".pane > svg")[1]["bottom"], LAPTOP["height"])
        self.search("spin")
        self.browser.press("Enter")
        self.assertIn("No twin in rebuilt: kernels are missing", self.selection()[-1])

        # This workload ran in the same process, and has lost nothing.
        self.show("report", RECORDINGS / "quick", "--workload", "concurrent-kernels")
        self.assertEqual(self.of_each(".pane select", "it.value")[0], "cupti-serial")
        self.assertEqual(self.of_each(".lack"), ["", ""])

    def test_many_rows_are_thin_until_their_names_are_asked_for(self):
        names = ("off", "on")
        traces = [DATA / f"traces/own/nsys-one-queue-event-trace-{name}.sqlite" for name in names]
        self.show("compare", *traces)
        self.assertFalse(self.of_each(".controls label", "it.checkVisibility()")[0])
        self.tearDown()

        trace = DATA / "traces/own/nsys-own-causes.sqlite"
        self.show("compare", trace, trace, **LAPTOP)
        self.choose("Part of the run", "The whole run")
        self.assertLess(self.boxes(".pane > svg")[1]["bottom"], LAPTOP["height"])
        (streams,) = set(re.findall(r"(\d+) stream rows", " ".join(self.of_each(".row-name"))))
        self.click_on(".controls label")
        named = [name for name in self.of_each(".row-name") if "stream" in name]
        self.assertEqual(len(named), 2 * int(streams))


class RealJobTest(TimelinesCase):
    """Under nsys, which leaves only the calls. The ResNet job has over 20,000 kernels."""

    def show_job(self, name="resnet", **how):
        if not (self.folder / name).exists():
            shutil.unpack_archive(DATA / f"jobs/{name}.tar.xz", self.folder)
        self.show("report", self.folder / name, **how)

    def test_a_hundred_rows_of_ranges_do_not_crowd_out_the_steps_calls(self):
        self.show_job("jax")
        self.assertIn("Left out", self.of_each(".pane > .note")[0])
        has_launches = "it.querySelector('path.submit') !== null"
        self.assertEqual(self.of_each(".pane > svg", has_launches), [True, True])

    def test_it_opens_on_a_step_with_the_gpus_gaps(self):
        self.show_job(**LAPTOP)
        self.assertEqual(
            self.of_each(".timelines select", "it.value"), ["Typical step", "nsys", "rebuilt"]
        )
        self.assertLess(self.boxes(".pane > svg")[1]["bottom"], LAPTOP["height"])
        self.assertEqual(self.of_each(".absent"), ["not recorded"])
        self.assertEqual(self.of_each(".gaps button")[0], "1.36 ms")
        self.assertEqual(self.pane_of(".busy"), 1)

    def test_a_kernels_twin_is_its_launch_where_the_gpu_was_not_recorded(self):
        self.show_job()
        self.search("max_pool_backward")
        ((name, launches, runs),) = self.results()
        self.assertEqual((launches, runs.split()[0]), ("50 launch calls", "50"))
        self.browser.press("Enter")
        self.assertEqual((self.pane_of(".chosen"), self.selection()[0]), (1, name))
        self.click_on(".match button")
        self.assertEqual(self.pane_of(".chosen"), 0)
        self.assertEqual(self.selection()[:2], ["cuLaunchKernel", name])

    def test_tooltips_stay_in_a_small_window(self):
        width, height = 380, 420
        self.show_job(width=width, height=height)
        tips = 0
        for block in ("start", "end"):
            self.of_each(".pane > svg", f"it.scrollIntoView({{block: '{block}'}})")
            self.browser.settle()
            pane = self.boxes(".pane > svg")[1]
            for x, y in itertools.product((135, 230, 290), range(25, int(pane["height"]), 18)):
                self.browser.mouse("mouseMoved", pane["x"] + x, pane["y"] + y)
                for tip in self.boxes(".tip:not(:empty)"):
                    tips += 1
                    self.assertTrue(0 <= tip["left"] and tip["right"] <= width, tip)
                    self.assertTrue(0 <= tip["top"] and tip["bottom"] <= height, tip)
        self.assertGreater(tips, 15)


class MadeUpTraceTest(TimelinesCase):
    """Two traces of 24,000 kernels, in which every time is known."""

    def setUp(self):
        self.traces = self.folder / "before.json", self.folder / "after.json"
        if not self.traces[0].exists():
            made_up_trace.write(self.traces[0], launch_us=30)
            made_up_trace.write(self.traces[1], launch_us=45)
        self.show("compare", *self.traces, **LAPTOP)

    def test_the_longest_gaps_are_listed_and_linked(self):
        # The planted 700 µs, and from the end of the 60th kernel to the next launch.
        self.assertEqual(self.of_each(".gaps :first-of-type"), ["729 µs", "714 µs"])
        self.click_on(".gaps button")
        title, when, after, until = self.selection()
        self.assertEqual((title, when.split(",")[0]), ("The GPU is idle", "729 µs"))
        briefs = dict(zip(made_up_trace.GEMMS, made_up_trace.BRIEF_GEMMS, strict=True))
        last, first = (briefs.get(name, name) for name in made_up_trace.ORDER[59:61])
        self.assertEqual((after, until), (f"After {last}", f"Until {first}"))
        (gap,), pane = self.boxes(".chosen"), self.boxes(".pane > svg")[0]
        self.assertGreater(gap["width"], pane["width"] / 10)

        self.choose("Part of the run", "The whole run")
        self.assertEqual(self.of_each(".gaps :first-of-type"), ["5.73 ms", "5.71 ms"])

    def test_search_tells_like_kernels_apart_and_gives_whole_names(self):
        self.search("CUTLASS::device_kernel")
        names = [row[0] for row in self.results()]
        self.assertCountEqual(names, made_up_trace.BRIEF_GEMMS)
        self.assertEqual({row[1].split()[0] for row in self.results()}, {"6000"})
        self.assertEqual(len(self.boxes("path.kernel.sought:not(.several)")), 2)
        for index, name in enumerate(names):
            self.click_on(".results button", index)
            whole = made_up_trace.GEMMS[made_up_trace.BRIEF_GEMMS.index(name)]
            self.assertEqual(self.of_each(".selection code"), [whole])

        self.search("nothing of the kind")
        self.assertEqual((self.results(), self.boxes(".sought")), ([], []))

    def test_search_finds_a_short_kernel_that_runs_once_far_from_the_step(self):
        self.search("rare")
        self.assertEqual(self.results(), [[made_up_trace.RARE, "1 × 1.00 µs", "1 × 1.00 µs"]])
        self.browser.press("Enter")
        self.assertEqual((self.selection()[0], self.pane_of(".chosen")), (made_up_trace.RARE, 0))
        self.assertIn("In before: before.json: 1.00 µs", self.selection()[-1])

    def test_table_rows_tell_like_kernels_apart_and_unfold_their_names(self):
        self.show("report", self.traces[0])
        self.click_on(".supporting > summary")
        cells = self.of_each(".supporting .name > summary")
        self.assertCountEqual(cells, [f"{name} (132 × 384)" for name in made_up_trace.BRIEF_GEMMS])
        whole = made_up_trace.GEMMS[made_up_trace.BRIEF_GEMMS.index(cells[0].split()[0])]
        self.assertNotIn(whole, self.text())
        self.click_on(".supporting .name > summary")
        self.assertIn(whole, self.text())

    def test_every_kernel_of_a_step_leads_to_its_twin_and_back(self):
        self.search("bfloat16_t")
        places = [place for place, name in enumerate(made_up_trace.ORDER) if "bfloat16_t" in name]
        self.assertEqual(len(places), 30)
        for place in places:
            self.browser.press("Enter")
            length = f"{made_up_trace.length_at(place):.1f} µs"
            self.assertTrue(self.selection()[2].startswith(length), self.selection())
            self.assertIn(f"In before: before.json: {length}", self.selection()[3])
        start = self.selection()
        self.focus_on_pane(0)
        self.browser.press("t")
        self.assertEqual((self.pane_of(".chosen"), self.selection()[0]), (1, start[0]))
        self.browser.press("t")
        self.assertEqual((self.pane_of(".chosen"), self.selection()), (0, start))

    def test_the_keyboard_zooms_on_the_selection_and_keeps_it(self):
        self.focus_on_pane(1)
        self.browser.press("ArrowDown", "ArrowDown", *"." * 9)
        selection, (before,) = self.selection(), self.boxes(".chosen")
        self.assertIn("10.9 µs", selection[2])
        self.browser.press(*"+" * 5)
        (after,) = self.boxes(".chosen")
        self.assertEqual(self.selection(), selection)
        self.assertGreater(after["width"], 20 * before["width"])
        self.assertTrue(after["left"] < before["left"] and before["right"] < after["right"])
        self.browser.press(*"-" * 5)
        self.assertAlmostEqual(self.boxes(".chosen")[0]["left"], before["left"], delta=1)


if __name__ == "__main__":
    main()
