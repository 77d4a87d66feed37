#include "tests/scorecard/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cuperturb/analyze.hpp"
#include "tests/scorecard/truth.hpp"

namespace cuperturb::testing {
namespace {

constexpr int fewest_cells = 60;
constexpr double tolerated_error = 0.1;
constexpr double tolerated_inconclusive = 0.05;

bool is_structural(FindingKind kind) {
  return kind == FindingKind::serialization || kind == FindingKind::overlap_loss ||
         kind == FindingKind::blocking_launch || kind == FindingKind::affinity;
}

void score_estimate(Score& score, const std::string& where, std::optional<double> estimate,
                    std::optional<double> truth) {
  if (truth) {
    const double error = std::abs(estimate.value_or(0) / *truth - 1);
    score.worst_estimate = std::max(score.worst_estimate, error);
    score.kernels_at_once.add(error > tolerated_error, fmt::format("{}: {:.2f} for {:.2f}", where,
                                                                   estimate.value_or(0), *truth));
  }
}

void score_finding(Score& score, const Finding& finding, const Truth& truth) {
  const std::string cell = fmt::format("{} under {}", finding.workload, finding.profiler);
  const std::string line =
      fmt::format("{}: {} is {}", cell, name_of(finding.kind), name_of(finding.status));
  const bool is_found = finding.status == Status::found;
  const auto known = truth.is_present.find(finding.kind);
  // Both arms of `none` are the same command, so whatever is found there is wrong.
  if (finding.profiler == "none" || (known != truth.is_present.end() && !known->second)) {
    score.false_blame.add(is_found, line);
  } else if (known != truth.is_present.end()) {
    score.misses.add(!is_found, line);
    if (truth.slowdown >= 2) {
      score.twofold_misses.add(!is_found, line);
    }
  }
  if (is_structural(finding.kind)) {
    score.inconclusive.add(finding.status == Status::inconclusive, line);
  }
  if (finding.kind == FindingKind::serialization) {
    const auto given = std::find_if(finding.evidence.begin(), finding.evidence.end(),
                                    [](auto& row) { return row.metric == "kernels at once"; });
    const Evidence estimate = given != finding.evidence.end() ? *given : Evidence{};
    score_estimate(score, cell + ", baseline", estimate.baseline, truth.baseline_at_once);
    score_estimate(score, cell, estimate.profiled, truth.profiled_at_once);
  }
}

void score_cells(Score& score, const Report& report, const WorkloadSummary& workload) {
  const Figures baseline = printed_figures(workload.path, workload.name, std::nullopt);
  if (baseline.empty()) {
    return;  // This GPU cannot run it.
  }
  for (const std::string& profiler : report.suite.value().profilers) {
    const Truth truth =
        truth_from(baseline, printed_figures(workload.path, workload.name, profiler));
    ++score.cells;
    score.innocent_cells += truth.is_innocent() ? 1 : 0;
    for (const Finding& finding : report.findings) {
      if (finding.workload == workload.name && finding.profiler == profiler) {
        score_finding(score, finding, truth);
      }
    }
  }
}

void score_causes(Score& score, const Report& report, const std::string& workload) {
  std::vector<std::string_view> named;
  for (const Cause& cause : report.causes) {
    if (cause.workload == workload) {
      named.push_back(name_of(cause.kind));
    }
  }
  for (const CauseKind kind : all_cause_kinds()) {
    const std::string name(name_of(kind));
    if (workload == name) {
      score.causes_unnamed.add(named.empty() || named.front() != name, workload);
    } else if (workload == name + " --fix") {
      score.causes_left.add(std::count(named.begin(), named.end(), name) > 0, workload);
    }
  }
}

std::string tally_text(const char* label, const Tally& tally) {
  std::string text = fmt::format("{:<44}{} of {}\n", label, tally.faults.size(), tally.checks);
  for (const std::string& fault : tally.faults) {
    text += "    " + fault + "\n";
  }
  return text;
}

}  // namespace

void Tally::add(bool is_fault, const std::string& line) {
  ++checks;
  if (is_fault) {
    faults.push_back(line);
  }
}

void Score::add_suite(const std::filesystem::path& folder) {
  const Report report = analyze(folder);
  for (const WorkloadSummary& workload : report.suite.value().workloads) {
    score_cells(*this, report, workload);
    score_causes(*this, report, workload.name);
  }
}

std::string Score::text() const {
  return fmt::format("{:<44}{}, of which {} innocent\n", "Cells", cells, innocent_cells) +
         tally_text("False blame", false_blame) + tally_text("Misses", misses) +
         tally_text("Misses where the time at least doubles", twofold_misses) +
         tally_text("Structural checks inconclusive", inconclusive) +
         tally_text("Kernels at once, off by more than 10%", kernels_at_once) +
         fmt::format("{:<44}{:.1f}%\n", "Kernels at once, greatest error", 100 * worst_estimate) +
         tally_text("Causes not named first on their workload", causes_unnamed) +
         tally_text("Causes still named with the fix", causes_left);
}

bool Score::meets_targets() const {
  return cells >= fewest_cells && 3 * innocent_cells >= cells && false_blame.faults.empty() &&
         twofold_misses.faults.empty() &&
         static_cast<double>(inconclusive.faults.size()) <=
             tolerated_inconclusive * inconclusive.checks &&
         kernels_at_once.faults.empty() && causes_unnamed.faults.empty() &&
         causes_left.faults.empty();
}

}  // namespace cuperturb::testing
