#include "analysis/study/upgrade/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/study/upgrade/lost_evidence.hpp"
#include "analysis/study/upgrade/setting_changes.hpp"
#include "analysis/study/upgrade/workload_pairing.hpp"

namespace cuperturb {
namespace {

using WorkloadState = WorkloadResult::State;

/// Absent if both sides measured it.
std::optional<Change> workload_gap(const WorkloadResult* before, bool was_measured,
                                   const WorkloadResult* after) {
  const bool failed_before =
      !was_measured && before != nullptr && before->state == WorkloadState::failed;
  if (after == nullptr || after->state == WorkloadState::missing) {
    return gap_of(FindingKind::missing, Status::found, "workload",
                  "AFTER has no result for it." + (after == nullptr ? "" : " " + after->problem));
  }
  if (after->state == WorkloadState::failed) {
    Change change = gap_of(
        FindingKind::workload_failed, Status::found, "workload",
        (failed_before ? "It fails, as it did before: " : "It fails now: ") + after->problem);
    change.direction = failed_before ? Direction::same : Direction::appeared;
    return change;
  }
  if (failed_before) {
    Change change = gap_of(FindingKind::workload_failed, Status::found, "workload",
                           "It failed before, and runs now.");
    change.direction = Direction::fixed;
    return change;
  }
  if (!was_measured) {
    return gap_of(FindingKind::missing, Status::inconclusive, "workload",
                  "Cannot tell: BEFORE has no result for it.");
  }
  return std::nullopt;
}

void pair_workload(Pairing& pairing, const std::string& name, std::span<const SmallResult> before,
                   const SmallResult& after, bool with_timings) {
  std::vector<const WorkloadResult*> visits;
  for (const SmallResult& visit : before) {
    const WorkloadResult* workload = item_named(visit.workloads, name);
    if (workload != nullptr && workload->state == WorkloadState::measured) {
      visits.push_back(workload);
    }
  }
  const WorkloadResult* workload = item_named(after.workloads, name);
  if (auto gap =
          workload_gap(item_named(before.back().workloads, name), !visits.empty(), workload)) {
    gap->workload = name;
    pairing.gaps.push_back(std::move(*gap));
    return;
  }
  std::vector<std::string> profilers = after.profilers;
  std::erase_if(profilers, [&before](const std::string& profiler) {
    return std::ranges::count(before.back().profilers, profiler) == 0;
  });
  note_one_sided_checks(pairing, visits, *workload, profilers);
  pair_measured_workload(pairing, std::move(visits), *workload, with_timings);
}

void pair_profilers(Pairing& pairing, const SmallResult& before, const SmallResult& after) {
  const auto note_lacking = [&](const SmallResult& has, const SmallResult& lacks, Status status,
                                const char* summary) {
    for (const std::string& name : has.profilers) {
      if (std::ranges::count(lacks.profilers, name) == 0) {
        pairing.gaps.push_back(gap_of(FindingKind::missing, status, "profiler", summary));
        pairing.gaps.back().question = Question::interference;
        pairing.gaps.back().profiler = name;
      }
    }
  };
  note_lacking(before, after, Status::found, "AFTER was not run under this profiler.");
  note_lacking(after, before, Status::inconclusive,
               "Cannot tell: BEFORE was not run under this profiler.");
}

}  // namespace

Change gap_of(FindingKind kind, Status status, std::string subject, std::string summary) {
  return {.subject = std::move(subject),
          .kind = std::string(name_of(kind)),
          .direction = status == Status::found ? Direction::appeared : Direction::same,
          .status = status,
          .summary = std::move(summary)};
}

Pairing pair_results(std::span<const SmallResult> before, const SmallResult& after) {
  Pairing pairing;
  if (!after.failure.empty()) {
    pairing.gaps = {gap_of(FindingKind::workload_failed, Status::found, "all workloads",
                           "Nothing could be run: " + after.failure)};
    return pairing;
  }
  const SmallResult& latest = before.back();
  if (latest.workloads.empty()) {
    pairing.gaps = {gap_of(FindingKind::missing, Status::inconclusive, "all workloads",
                           "Cannot tell: nothing could be run BEFORE: " + latest.failure)};
    return pairing;
  }
  pairing.differences = differences_between(latest.setting, after.setting);
  pairing.warnings = setting_warnings(before, after);
  const auto other_gpu = std::ranges::find_if(before, [&after](const SmallResult& visit) {
    return value_in(visit.setting, "gpu") != value_in(after.setting, "gpu");
  });
  if (other_gpu != before.end()) {
    pairing.gaps.push_back(
        gap_of(FindingKind::missing, Status::inconclusive, "timings",
               fmt::format("Cannot tell whether any timing changed: the GPU was {} and is {}.",
                           gpu_model_of(other_gpu->setting), gpu_model_of(after.setting))));
  }
  pair_profilers(pairing, latest, after);
  note_unmatched_metrics(pairing, latest, after);
  std::set<std::string> paired;
  for (const SmallResult* side : {&latest, &after}) {
    for (const WorkloadResult& workload : side->workloads) {
      if (paired.insert(workload.name).second) {
        pair_workload(pairing, workload.name, before, after, other_gpu == before.end());
      }
    }
  }
  return pairing;
}

}  // namespace cuperturb
