#include "analysis/study/traces/overlap_test.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/traces/trace_summary.hpp"

namespace cuperturb {
namespace {

bool lie_close(double one, double other) {
  constexpr double same_within = 1.25;
  return std::max(one, other) <= same_within * std::min(one, other);
}

/// Today's sample times its kernel once, on a first launch, which can take far too long.
bool adds_up(const OverlapTest& test) {
  return lie_close(test.copy_ns + test.kernel_ns, test.in_turn_ns);
}

double hidden_ns(const OverlapTest& test) {
  return overlap_share_of(test) * std::min(test.copy_ns, test.kernel_ns);
}

std::string reading_of(const OverlapTest& test) {
  constexpr double next_to_none = 0.05;
  // The first and the last piece have nothing to overlap with.
  const double possible = 1 - 1.0 / std::max(test.streams, 2);
  const double share = overlap_share_of(test);
  if (share < next_to_none) {
    return fmt::format("No overlap: with streams the work takes {}, and without them {}.",
                       duration_text(test.streamed_ns), duration_text(test.in_turn_ns));
  }
  return fmt::format("{} overlap: streams hide {} of the {}.",
                     share < possible / 2 ? "Poor" : "Good", share_text(share),
                     test.kernel_ns < test.copy_ns ? "kernel's time" : "copy's time");
}

}  // namespace

double overlap_share_of(const OverlapTest& test) {
  return std::clamp((test.in_turn_ns - test.streamed_ns) / std::min(test.copy_ns, test.kernel_ns),
                    0.0, 1.0);
}

void describe_overlap_test(const OverlapTest& test, TraceSummary& summary) {
  summary.timeline.overlap_share = overlap_share_of(test);
  const auto add = [&summary](const char* metric, std::optional<double> ns) {
    if (ns) {
      summary.figures.push_back(
          {.metric = metric, .unit = "ns", .profiled = ns, .rounds = 1, .source = trace_source});
    }
  };
  add("copy", test.copy_ns);
  add("kernel", test.kernel_ns);
  add("without streams", test.in_turn_ns);
  add("with streams", test.streamed_ns);
  add("expected by the sample", test.expected_ns);

  if (adds_up(test)) {
    summary.remarks.push_back(reading_of(test));
  }
  if (test.expected_ns && *test.expected_ns < test.copy_ns) {
    summary.remarks.push_back(fmt::format(
        "The sample's \"expected\" {:.2f} ms is out of reach: it is below the {:.2f} ms that the "
        "copy takes alone.",
        *test.expected_ns / millisecond, test.copy_ns / millisecond));
  }
  summary.remarks.emplace_back(
      "No cause could be looked for, since the sample prints only totals. This looks for them: "
      "cuperturb run -- ./simpleStreams");
}

std::optional<std::string> difference_in_work(const OverlapTest& before, const OverlapTest& after) {
  if (before.streams != after.streams) {
    return fmt::format("one uses {} and the other {}", counted(before.streams, "stream"),
                       after.streams);
  }
  if (!lie_close(before.copy_ns, after.copy_ns) ||
      !lie_close(before.in_turn_ns, after.in_turn_ns)) {
    return fmt::format("the copy takes {} in one and {} in the other, and the kernel {} and {}",
                       duration_text(before.copy_ns), duration_text(after.copy_ns),
                       duration_text(before.kernel_ns), duration_text(after.kernel_ns));
  }
  return std::nullopt;
}

Finding judge_overlap_tests(const OverlapTest& before, const OverlapTest& after, double threshold) {
  const double lost_ns = (overlap_share_of(before) - overlap_share_of(after)) *
                         std::min(before.copy_ns, before.kernel_ns);
  const double enough = threshold * before.streamed_ns;
  Finding finding = ruled_out("Streams hide about as much as before, or more.");
  if (!adds_up(before) || !adds_up(after)) {
    finding = lacking_evidence("the copy and the kernel do not add up to the time without streams",
                               "Run the sample again.");
  } else if (hidden_ns(before) <= enough) {
    finding = not_applicable("Overlap saves little of the time even in BEFORE.");
  } else if (lost_ns > enough) {
    finding =
        found(fmt::format("Copies {} the kernel: with streams the work takes {} instead of {}.",
                          hidden_ns(after) <= enough ? "no longer overlap" : "overlap less with",
                          duration_text(after.streamed_ns), duration_text(before.streamed_ns)),
              advice_for(FindingKind::overlap_loss, {}));
    finding.program_cost = lost_ns / before.streamed_ns;
  }
  finding.evidence = {
      evidence_of_two("overlap share", "share", overlap_share_of(before), overlap_share_of(after)),
      evidence_of_two("with streams", "ns", before.streamed_ns, after.streamed_ns)};
  return finding;
}

}  // namespace cuperturb
