"""Tables and the HTML report."""

import importlib.util
import unittest
from html.parser import HTMLParser

import cuperturb
from package_case import RECORDINGS, PackageCase


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


class Notebook(PackageCase):
    def setUp(self):
        super().setUp()
        self.result = cuperturb.report(RECORDINGS / "concurrent-kernels")

    @unittest.skipUnless(importlib.util.find_spec("pandas"), "pandas is not installed")
    def test_lists_are_tables(self):
        import pandas

        findings = pandas.DataFrame(self.result.findings)
        self.assertEqual(set(findings.columns), set(self.result.json["findings"][0]))
        found = findings.query("status == 'found' and profiler == 'cupti-serial'")
        self.assertEqual(list(found.kind), ["serialization", "slowdown"])
        measurements = pandas.DataFrame(self.result.experiment.profilers[0].measurements)
        self.assertAlmostEqual(measurements.set_index("metric").ratio["CPU time"], 1.39, delta=0.01)
        self.assertTrue(pandas.DataFrame(self.result.changes).empty)

    def test_the_page_is_whole_in_one_frame_and_its_links_stay_there(self):
        ((tag, attributes),) = Tags(self.result._repr_html_()).found
        self.assertEqual(tag, "iframe")
        page = attributes["srcdoc"]
        self.assertEqual(page.replace("about:srcdoc#", "#"), self.result.render("html"))
        links = [each["href"] for name, each in Tags(page).found if name == "a"]
        self.assertEqual(links, ["about:srcdoc#evidence-1", "about:srcdoc#evidence-2"])
