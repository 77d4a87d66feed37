#include "analysis/study/open_questions.hpp"

#include <algorithm>
#include <vector>

#include "analysis/checks/check.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/stored_experiment.hpp"

namespace cuperturb {
namespace {

bool is_open_for(const Verdict& verdict, std::initializer_list<Reason> reasons) {
  return verdict.status == Status::inconclusive &&
         std::ranges::count(reasons, verdict.reason.reason) > 0;
}

/// The GPU's side may have changed. A slower host alone leaves no such question.
bool doubts_gpu_work(const Verdict& verdict) {
  return is_open_for(verdict, {Reason::no_reference, Reason::slow_or_blocked,
                               Reason::nothing_repeats, Reason::overlap_unexplained});
}

/// The most useful first.
std::vector<Arm> useful_starts(const Experiment& experiment, std::span<const Sample> runs,
                               std::size_t profiler) {
  const Comparison comparison = compare_arms(experiment, runs, profiler);
  const std::vector<Verdict> verdicts = judge(comparison);
  const CanaryCheck& canary = comparison.canary.plain;
  const bool is_in_doubt = std::ranges::any_of(verdicts, doubts_gpu_work);
  // Those who ask for rounds, or for certainty, get every figure.
  const bool wants_all = experiment.parameters.until_sure || experiment.parameters.runs > 1;
  std::vector<Arm> starts;
  if (is_in_doubt && canary.profiled_probes == 0) {
    starts.push_back({Role::canary, profiler});
  }
  if (is_in_doubt && canary.baseline_probes == 0 && canary.profiled_failures > 0) {
    starts.push_back({Role::canary});
  }
  if ((is_in_doubt || (wants_all && comparison.timed_by_gpu_work())) &&
      comparison.arms.references.empty()) {
    starts.push_back({Role::reference});
  }
  return starts;
}

}  // namespace

bool lacks_reference(const Verdict& verdict) {
  return is_open_for(verdict, {Reason::no_reference, Reason::no_reference_for_busy,
                               Reason::no_reference_for_kernels});
}

bool changes_gpu_work(std::span<const Verdict> verdicts) {
  return std::ranges::any_of(verdicts, [](const Verdict& verdict) {
    return verdict.status == Status::found &&
           (verdict.kind == FindingKind::serialization ||
            verdict.kind == FindingKind::overlap_loss || verdict.kind == FindingKind::kernel_time ||
            verdict.kind == FindingKind::work_change);
  });
}

bool is_true_to_gpu_work(std::span<const Verdict> verdicts) {
  return !changes_gpu_work(verdicts) && std::ranges::none_of(verdicts, [](const Verdict& verdict) {
    return doubts_gpu_work(verdict) ||
           (verdict.kind == FindingKind::blocking_launch && verdict.status == Status::found);
  });
}

std::optional<Arm> most_useful_start(const Experiment& experiment, std::span<const Sample> runs,
                                     std::size_t profiler) {
  std::vector<Arm> starts;
  if (!experiment.ranks.exist()) {
    starts = useful_starts(experiment, runs, profiler);
  }
  for (int rank = 0; rank < experiment.ranks.count; ++rank) {
    if (experiment.ranks.is_profiled(rank)) {
      append(starts, useful_starts(experiment_of_rank(experiment, rank),
                                   samples_of_rank(runs, rank), profiler));
    }
  }
  const auto fresh = std::ranges::find_if(
      starts, [runs](const Arm& arm) { return std::ranges::count(runs, arm, &Sample::arm) == 0; });
  return fresh == starts.end() ? std::nullopt : std::optional(*fresh);
}

}  // namespace cuperturb
