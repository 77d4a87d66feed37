#include "tool/experiment/explain/search.hpp"

namespace cuperturb {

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
    } else if (result.status == Status::inconclusive) {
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
