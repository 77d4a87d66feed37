#include "analysis/report/ranks_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/checks/across_ranks.hpp"
#include "analysis/measure/rank_digest.hpp"
#include "analysis/report/experiment_report.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

Report report_on_rank(const Experiment& experiment, std::span<const Sample> runs, int rank) {
  const std::vector<Sample> own_runs = samples_of_rank(runs, rank);
  Report report = report_experiment(experiment_of_rank(experiment, rank), own_runs);
  allow_for_missing_runs(own_runs, report.findings);
  for (Finding& finding : report.findings) {
    finding.rank = rank;
  }
  for (Cause& cause : report.causes) {
    cause.rank = rank;
  }
  report.experiment->launcher = experiment.ranks.launcher.front();
  report.experiment->ranks = experiment.ranks.count;
  report.experiment->shown_rank = rank;
  return report;
}

/// Of each kind, the one that costs its rank most.
std::vector<Cause> costliest_causes(const std::vector<Report>& reports) {
  std::vector<Cause> all;
  for (const Report& report : reports) {
    all.insert(all.end(), report.causes.begin(), report.causes.end());
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Cause& a, const Cause& b) { return a.cost_ns > b.cost_ns; });
  std::set<CauseKind> seen;
  std::vector<Cause> costliest;
  for (Cause& cause : all) {
    if (seen.insert(cause.kind).second) {
      cause.summary = fmt::format("{}: {}", ranks_label({*cause.rank}), cause.summary);
      costliest.push_back(std::move(cause));
    }
  }
  return costliest;
}

std::vector<std::string> warnings_of_ranks(const std::vector<Report>& reports) {
  std::vector<std::string> warnings;
  std::map<std::string, std::set<int>> ranks_with;
  for (int rank = 0; rank < std::ssize(reports); ++rank) {
    for (const std::string& warning : reports[rank].warnings) {
      if (!ranks_with.contains(warning)) {
        warnings.push_back(warning);
      }
      ranks_with[warning].insert(rank);
    }
  }
  for (std::string& warning : warnings) {
    if (const std::set<int>& ranks = ranks_with[warning]; ranks.size() < reports.size()) {
      warning = fmt::format("{}: {}", ranks_label(ranks), warning);
    }
  }
  return warnings;
}

/// The profiled rank that took part in the most rounds stands for all in the details.
const Report& representative(const std::vector<Report>& reports, const Ranks& ranks) {
  const auto merit = [&ranks](const Report& report) {
    return std::pair(report.experiment->rounds, ranks.is_profiled(*report.experiment->shown_rank));
  };
  return *std::max_element(reports.begin(), reports.end(),
                           [&merit](auto& a, auto& b) { return merit(a) < merit(b); });
}

}  // namespace

Report report_ranks(const Experiment& experiment, std::span<const Sample> runs,
                    std::optional<int> only_rank) {
  const Ranks& ranks = experiment.ranks;
  if (only_rank && *only_rank >= ranks.count) {
    throw InputError(fmt::format("the experiment has {}, so there is no rank {}",
                                 counted(ranks.count, "rank"), *only_rank));
  }
  if (only_rank) {
    return report_on_rank(experiment, runs, *only_rank);
  }
  if (ranks.count == 0) {
    return report_experiment(experiment, {});
  }
  std::vector<Report> reports;
  std::vector<std::vector<Finding>> findings;
  for (int rank = 0; rank < ranks.count; ++rank) {
    reports.push_back(report_on_rank(experiment, runs, rank));
    findings.push_back(std::move(reports.back().findings));
  }
  Report report = representative(reports, ranks);
  report.findings = combine_ranks(findings, ranks);
  report.causes = costliest_causes(reports);
  report.warnings = warnings_of_ranks(reports);
  return report;
}

}  // namespace cuperturb
