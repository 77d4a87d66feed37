#include "analysis/study/breakdown.hpp"
#include "analysis/study/traces/traces.hpp"
#include "tests/formats/checks.hpp"
#include "tests/formats/specimens.hpp"
#include "tool/formats/formats.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(trace_text)

namespace {

Report with_timeline(const TimelineSummary& timeline) {
  Report report;
  report.traces = {{.path = "log", .format = "cuda-profile", .timeline = timeline}};
  return report;
}

}  // namespace

BOOST_AUTO_TEST_CASE(one_trace_needs_no_details_for_its_kernels_and_streams) {
  Report report = specimen::one_trace("x");
  report.traces.front().remarks = {"A remark."};
  report.breakdown.front().measurements = {{gpu_metric, "ns", {}, 2000}};
  const std::string text = render_text(report, {});
  BOOST_TEST(text.starts_with("The GPU is idle for 33% of this trace's 9.00 µs."), text);
  check_says(text, {"pageable-copy", "700 ns as its own overhead", "ran with x", "kernels 8",
                    "up to 2 kernels run at once", "A remark.", "holds the program back",
                    "kernel (blocks × threads) ≈ GPU time count", "x (x) 8.00 µs 4 2.00 µs",
                    "stream count"});
  check_omits(text, {"driver call", "unknown", "Unknown"});
}

BOOST_AUTO_TEST_CASE(what_a_trace_cannot_tell_is_unknown_and_not_zero) {
  TimelineSummary timeline;
  timeline.kernels = 4;
  timeline.copies = 2;
  const std::string text = render_text(with_timeline(timeline), {});
  check_says(text, {"cannot tell whether its work overlaps", "kernels 4", "Unknown", "streams",
                    "most kernels at once", "share of the shorter hidden"});
  check_omits(text, {" 0", "one at a time"});
}

BOOST_AUTO_TEST_CASE(without_copies_their_overlap_is_beside_the_point) {
  const std::string text =
      render_text(with_timeline({4, 0, 1, 1, 40, 40, 1, 0, {}, 0, 0, 0, 50, 40, 5}), {});
  check_says(text,
             {"The GPU is idle for 20%", "copies 0", "In this trace kernels run one at a time."});
  check_omits(text, {"Unknown", "hidden", "communicating"});
}

BOOST_AUTO_TEST_CASE(two_traces_are_before_and_after) {
  Report report = specimen::two_traces("x");
  for (Finding& finding : report.findings) {
    finding.status = finding.kind == FindingKind::serialization ? Status::found : Status::ruled_out;
  }
  report.traces.back().remarks.emplace_back("Its own.");
  const std::string text = render_text(report, {.with_details = true});
  BOOST_TEST(text.starts_with("In AFTER, streams are serialized.\n"), text);
  check_says(text, {"before after change", "before after (█", "kernels 8 unknown",
                    "Both x After Its own."});
  check_omits(text, {"baseline", "profiled", "the profiler ", "round"});
}

BOOST_AUTO_TEST_CASE(traces_that_settle_nothing_get_no_clean_bill) {
  Report report = specimen::two_traces("x");
  for (Finding& finding : report.findings) {
    finding.status = Status::inconclusive;
  }
  BOOST_TEST(render_text(report, {}).starts_with("From BEFORE to AFTER"));
  for (Finding& finding : report.findings) {
    finding.evidence.clear();
  }
  const std::string text = render_text(report, {});
  BOOST_TEST(text.starts_with("These two traces cannot show"), text);
  report.is_of_other_work = true;
  BOOST_TEST(render_text(report, {}).starts_with("The traces are not of the same work, so"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
