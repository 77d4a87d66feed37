// Which of an experiment's runs meet, and what the unprofiled ones say of the program.
#include <algorithm>

#include "analysis/checks/proof.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "analysis/study/experiment.hpp"

namespace cuperturb {
namespace {

Runs runs_of(std::span<const Sample> runs, const Arm& arm) {
  Runs found;
  for (const Sample& run : runs) {
    if (run.arm == arm && run.ending != Ending::interrupted) {
      found.push_back(&run);
    }
  }
  return found;
}

const Sample* baseline_of_round(std::span<const Sample> runs, int round) {
  const auto found = std::ranges::find_if(runs, [round](const Sample& run) {
    return run.arm.role == Role::baseline && run.round == round && run.succeeded();
  });
  return found == runs.end() ? nullptr : &*found;
}

}  // namespace

std::vector<RunPair> pair_with_baseline(std::span<const Sample> runs, const Arm& arm) {
  std::vector<RunPair> pairs;
  for (const Sample* run : runs_of(runs, arm)) {
    const Sample* baseline = baseline_of_round(runs, run->round);
    if (baseline != nullptr && run->succeeded()) {
      pairs.push_back({baseline, run});
    }
  }
  return pairs;
}

const RunEntry* entry_of(const Sample& run, const Experiment& plan) {
  const auto entry = std::ranges::find_if(plan.runs, [&run](const RunEntry& known) {
    return run.is_traced_end ? known.arm == Arm{Role::baseline}
                             : known.arm == run.arm && known.round == run.round;
  });
  return entry == plan.runs.end() ? nullptr : &*entry;
}

Unprofiled unprofiled_runs(std::span<const Sample> runs) {
  Unprofiled found{runs_of(runs, {Role::baseline}), runs_of(runs, {Role::reference})};
  std::erase_if(found.baselines, [](const Sample* run) { return !run->succeeded(); });
  for (const Sample* run : found.baselines) {
    if (!run->traced_end.empty() && run->traced_end.front().gpu.has_timeline()) {
      found.references.push_back(&run->traced_end.front());
    }
  }
  std::erase_if(found.references,
                [](const Sample* run) { return !run->succeeded() || !run->recorder_attached; });
  return found;
}

Comparison compare_arms(const Experiment& experiment, std::span<const Sample> runs,
                        std::size_t profiler) {
  Arms arms;
  // A run says nothing about the profiler unless the program worked without it in the same round.
  for (const Sample* attempt : runs_of(runs, {Role::profiled, profiler})) {
    if (const Sample* baseline = baseline_of_round(runs, attempt->round)) {
      arms.baselines.push_back(baseline);
      arms.attempts.push_back(attempt);
    }
  }
  arms.bare = runs_of(runs, {Role::bare});
  arms.references = unprofiled_runs(runs).references;
  for (const Role role : {Role::warmup, Role::baseline, Role::canary}) {
    std::ranges::copy_if(runs_of(runs, {role}), std::back_inserter(arms.unprofiled),
                         &Sample::succeeded);
  }
  arms.pairs = pair_with_baseline(runs, {Role::profiled, profiler});
  std::erase_if(arms.pairs,
                [&arms](auto& pair) { return lost_process(*pair.profiled, arms).has_value(); });
  arms.baseline_canaries = runs_of(runs, {Role::canary});
  arms.profiled_canaries = runs_of(runs, {Role::canary, profiler});
  return {std::move(arms), std::make_unique<PairedRounds>(rule_for(experiment)),
          &experiment.profilers.at(profiler), experiment.parameters.metrics};
}

}  // namespace cuperturb
