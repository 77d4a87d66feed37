#include "analysis/checks/across_ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/checks/detectors.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/measure/rank_digest.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

int gravity_of(Status status) {
  return status == Status::found          ? 3
         : status == Status::inconclusive ? 2
         : status == Status::ruled_out    ? 1
                                          : 0;
}

double size_of_change(const Finding& finding) {
  // A change of speed may show in a printed metric alone.
  const bool is_speed =
      finding.kind == FindingKind::slowdown || finding.kind == FindingKind::speedup;
  if (finding.program_cost && !is_speed) {
    return *finding.program_cost;
  }
  double largest = 0;
  for (const Evidence& evidence : finding.evidence) {
    largest = std::max(largest, evidence.ratio > 0 ? std::abs(std::log(*evidence.ratio)) : 0);
  }
  return largest;
}

/// A rank without the profiler can only have been held up by one with it.
auto badness(const Finding& finding, bool is_profiled) {
  return std::tuple(gravity_of(finding.status), is_profiled, size_of_change(finding));
}

Finding combine_check(const std::vector<const Finding*>& verdicts, const Ranks& ranks) {
  const int count = static_cast<int>(verdicts.size());
  int worst = 0;
  for (int rank = 1; rank < count; ++rank) {
    if (badness(*verdicts[rank], ranks.is_profiled(rank)) >
        badness(*verdicts[worst], ranks.is_profiled(worst))) {
      worst = rank;
    }
  }
  Finding combined = *verdicts[worst];
  combined.rank = worst;
  std::set<int> alike;
  for (int rank = 0; rank < count; ++rank) {
    const Finding& own = *verdicts[rank];
    combined.ranks.push_back(
        {rank, ranks.is_profiled(rank), own.status, own.summary, own.evidence, own.program_cost});
    if (own.status == combined.status) {
      alike.insert(rank);
      combined.needs_more_rounds |= own.needs_more_rounds;
    }
  }
  const bool is_on_some = std::ssize(alike) < count;
  if (combined.status == Status::found && alike.size() > 1) {
    combined.summary =
        fmt::format("{}, worst on rank {}: {}", ranks_label(alike), worst, combined.summary);
  } else if (combined.status == Status::found ||
             (combined.status == Status::inconclusive && is_on_some)) {
    combined.summary = fmt::format("{}: {}", ranks_label({worst}), combined.summary);
  }
  return combined;
}

}  // namespace

void allow_for_missing_runs(std::span<const Sample> runs, std::span<Finding> findings) {
  const auto missing = std::count_if(runs.begin(), runs.end(), [](const Sample& run) {
    return run.is_missing && (run.arm.role == Role::baseline || run.arm.role == Role::profiled);
  });
  for (Finding& finding : findings) {
    if (missing > 0 && finding.status != Status::found) {
      Finding open = lacking_evidence(
          "this rank left no result in " + counted(missing, "run"),
          "See the launcher's output in the run's folder, which every node must be able to write.");
      open.kind = finding.kind;
      open.profiler = finding.profiler;
      open.workload = finding.workload;
      finding = std::move(open);
    }
  }
}

std::vector<Finding> combine_ranks(const std::vector<std::vector<Finding>>& by_rank,
                                   const Ranks& ranks) {
  std::vector<Finding> combined;
  for (std::size_t check = 0; check < by_rank.at(0).size(); ++check) {
    std::vector<const Finding*> verdicts;
    verdicts.reserve(by_rank.size());
    for (const std::vector<Finding>& findings : by_rank) {
      verdicts.push_back(&findings.at(check));
    }
    combined.push_back(combine_check(verdicts, ranks));
  }
  return combined;
}

std::vector<Finding> detect_across_ranks(const Experiment& experiment, std::span<const Sample> runs,
                                         std::size_t profiler) {
  std::vector<std::vector<Finding>> by_rank;
  for (int rank = 0; rank < experiment.ranks.count; ++rank) {
    const Experiment own = experiment_of_rank(experiment, rank);
    const std::vector<Sample> own_runs = samples_of_rank(runs, rank);
    allow_for_missing_runs(own_runs,
                           by_rank.emplace_back(detect_all(Comparison(own, own_runs, profiler))));
  }
  return combine_ranks(by_rank, experiment.ranks);
}

std::string rank_list_text(const std::set<int>& ranks) {
  std::string text;
  for (const int rank : ranks) {
    if (!ranks.contains(rank - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ",", rank);
    } else if (!ranks.contains(rank + 1)) {
      text += fmt::format("-{}", rank);
    }
  }
  return text;
}

std::string ranks_label(const std::set<int>& ranks) {
  return (ranks.size() == 1 ? "Rank " : "Ranks ") + rank_list_text(ranks);
}

}  // namespace cuperturb
