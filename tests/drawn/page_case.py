"""What the tests that open a page in headless Chromium have in common."""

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
DATA = Path(__file__).parents[1] / "data"
LAPTOP = {"width": 1366, "height": 768}


class PageCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.browser = Browser(CHROMIUM)
        cls.addClassCleanup(cls.browser.close)

        cls.pages = {}

    def show(self, *arguments, status=0, **how):
        if arguments not in self.pages:
            page = self.pages[arguments] = self.folder / f"{len(self.pages)}.html"
            with page.open("wb") as output:
                command = [os.environ["CUPERTURB"], *arguments, "--format", "html"]
                ended = subprocess.run(command, stdout=output, check=False)
            self.assertEqual(ended.returncode, status)
        self.page = self.pages[arguments]
        self.browser.open(self.page, **how)

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.requests(), [self.page.as_uri()])

    def of_each(self, selector, expression="it.textContent"):
        elements = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.browser.value_of(f"{elements}.map((it, index) => {expression})")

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

    def text(self):
        """What can be read without unfolding anything."""
        return self.browser.value_of("document.body.innerText")

    def click_on(self, selector, index=0):
        self.of_each(selector, f"index === {index} && it.scrollIntoView({{block: 'center'}})")
        box = self.boxes(selector)[index]
        self.browser.click(box["x"] + min(4, box["width"] / 2), box["y"] + box["height"] / 2)

    def choose(self, menu, title):
        """In the first menu of that name."""
        self.browser.value_of(f"""{{
            const menu = document.querySelector({json.dumps(f"[aria-label='{menu}']")});
            menu.value = {json.dumps(title)};
            menu.dispatchEvent(new Event("change"));
        }}""")


def main():
    if CHROMIUM is None:
        print("Skipped: Chromium is not installed.")
        sys.exit(SKIPPED)
    unittest.main()
