#include "tool/experiment/explain/search.hpp"

#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

/// What is left of a profiler may give no proof that it is at work, and then rules nothing out. Nor
/// does one pair of runs, although it can show that most of a large cost is gone.
bool removes_cost(const Explanation& explanation, const TrialResult& result) {
  const auto& given = explanation.cost;
  const auto& left = result.cost;
  if (!given || !left || !left->high || given->low <= 1 + thresholds.large_effect) {
    return false;
  }
  return left->ratio < 1 + thresholds.large_effect / 2 &&
         *left->high - 1 < (given->low.value() - 1) / 2;
}

}  // namespace

void search_conditions(Setup setup, const Conditions& conditions, const RunTrial& run_trial,
                       Explanation& explanation) {
  for (const Condition& condition : conditions) {
    Setup lifted = setup;
    condition.lift(lifted);
    const auto attempt = [&](bool thorough) {
      TrialResult result = run_trial(lifted, thorough);
      explanation.trials.push_back(
          {condition.change, result.status, result.folder, condition.hides, result.cost});
      return result;
    };
    TrialResult result = attempt(false);
    // The command that is recommended rests on a full experiment.
    const bool may_be_recommended =
        result.status == Status::ruled_out && explanation.clean_command.empty();
    if (result.is_provisional && (may_be_recommended || result.status == Status::inconclusive)) {
      result = attempt(true);
    }
    if (result.status == Status::found) {
      setup = std::move(lifted);
    } else if (result.status == Status::inconclusive && !removes_cost(explanation, result)) {
      explanation.undecided.push_back(condition.name);
    } else {
      explanation.conditions.push_back(condition.name);
      // Where there is nothing left to check, the change has only hidden the question.
      if (result.status == Status::ruled_out && explanation.clean_command.empty()) {
        explanation.clean_command = result.command;
        explanation.remaining = result.found;
      }
    }
  }
}

}  // namespace cuperturb
