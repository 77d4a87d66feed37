// When an experiment examines its data, and when a profiler needs no more rounds.
#include <algorithm>
#include <numeric>

#include "analysis/model/thresholds.hpp"
#include "analysis/stats/paired_rounds.hpp"

namespace cuperturb {
namespace {

// Each hang costs a whole timeout, so it is repeated as little as possible. So is a job's crash.
constexpr int rounds_to_confirm_a_hang = 2;
constexpr int rounds_to_confirm_a_crash = 3;

// The program's time and its launch cost. Every other finding also needs evidence that noise
// cannot produce.
constexpr int purely_statistical_checks = 2;

bool was_found(std::span<const Verdict> verdicts, FindingKind kind) {
  return std::any_of(verdicts.begin(), verdicts.end(), [kind](const Verdict& verdict) {
    return verdict.kind == kind && verdict.status == Status::found;
  });
}

// Launch cost is too noisy to be worth waiting for.
bool prolongs_experiment(const Verdict& verdict) {
  return verdict.needs_more_rounds && verdict.kind != FindingKind::launch_overhead;
}

bool gets_few_rounds(const Experiment& experiment) {
  return experiment.is_job && !experiment.parameters.until_sure;
}

/// Once a step is known to be slower, how its parts share the blame is not worth a start.
bool is_worth_a_round(const Verdict& verdict, std::span<const Verdict> verdicts) {
  const FindingKind kind = verdict.kind;
  const bool is_of_speed = kind == FindingKind::slowdown || kind == FindingKind::residual;
  const bool is_grave =
      kind == FindingKind::hang || kind == FindingKind::crash || kind == FindingKind::work_change;
  return verdict.needs_more_rounds && (is_grave || (is_of_speed && verdict.may_matter)) &&
         !was_found(verdicts, FindingKind::slowdown);
}

int profiled_arms(const Experiment& experiment) {
  return static_cast<int>(experiment.profilers.size()) * std::max(1, experiment.ranks.count);
}

// Where times have two humps, five rounds put two equal arms in different humps once in 512, and no
// test can tell that from a change. Each further round makes it four times rarer.
int first_look(const Experiment& experiment) {
  int rounds = 5;
  for (int arms = profiled_arms(experiment); arms > 3; arms = (arms + 3) / 4) {
    ++rounds;
  }
  return rounds;
}

}  // namespace

std::vector<int> planned_looks(const Experiment& experiment) {
  const Parameters& parameters = experiment.parameters;
  if (parameters.runs) {
    return {*parameters.runs};
  }
  std::vector<int> looks;
  if (experiment.tries_drivers()) {
    for (int look = 1; look < thresholds.trial_looks; ++look) {
      if (look * thresholds.trial_rounds < parameters.max_runs) {
        looks.push_back(look * thresholds.trial_rounds);
      }
    }
    looks.push_back(parameters.max_runs);
    return looks;
  }
  const int first = first_look(experiment);
  if (gets_few_rounds(experiment)) {
    looks.resize(first);
    std::iota(looks.begin(), looks.end(), 1);
    return looks;
  }
  if (experiment.is_job && parameters.max_runs > 1) {
    looks.push_back(1);
  }
  if (first < parameters.max_runs) {
    looks.push_back(first);
  }
  for (std::int64_t round = 10; round < parameters.max_runs; round *= 2) {
    if (round > first) {
      looks.push_back(static_cast<int>(round));
    }
  }
  looks.push_back(parameters.max_runs);
  return looks;
}

DecisionRule rule_for(const Experiment& experiment) {
  const Parameters& parameters = experiment.parameters;
  const bool has_an_after = std::any_of(
      experiment.profilers.begin(), experiment.profilers.end(), [](const Profiler& profiler) {
        return profiler.window.trigger != ProfilerWindow::Trigger::none;
      });
  // Both are checked once more after a profiler's window.
  const auto checks =
      std::size_t{purely_statistical_checks} * (has_an_after ? 2 : 1) + parameters.metrics.size();
  return {.threshold = parameters.threshold_percent / 100,
          .looks = static_cast<int>(planned_looks(experiment).size()) +
                   std::max(0, parameters.earlier_looks),
          .comparisons = static_cast<int>(checks) * profiled_arms(experiment)};
}

bool is_settled(std::span<const Verdict> verdicts, int round, const Experiment& experiment) {
  if (round >= rounds_to_confirm_a_hang && was_found(verdicts, FindingKind::hang)) {
    return true;
  }
  if (experiment.parameters.runs) {
    return false;
  }
  if (was_found(verdicts, FindingKind::hang) || was_found(verdicts, FindingKind::crash)) {
    return round >= (experiment.is_job ? rounds_to_confirm_a_hang : rounds_to_confirm_a_crash);
  }
  const std::vector<int> looks = planned_looks(experiment);
  // Further rounds of a trial are for the program's own figures.
  if (experiment.tries_drivers()) {
    return round >= looks.front();
  }
  return std::binary_search(looks.begin(), looks.end(), round) &&
         std::ranges::none_of(verdicts, [&](const Verdict& verdict) {
           return gets_few_rounds(experiment) ? is_worth_a_round(verdict, verdicts)
                                              : prolongs_experiment(verdict);
         });
}

}  // namespace cuperturb
