// Finds a set of conditions from which none can be left out without losing the finding.
#pragma once

#include <functional>

#include "tool/experiment/explain/conditions.hpp"

namespace cuperturb {

struct TrialResult {
  Status status = Status::inconclusive;
  std::string folder{};
  std::string command{};             ///< The `cuperturb run` that repeats it.
  std::vector<std::string> found{};  ///< Every kind.
  bool is_provisional = false;       ///< A thorough trial would say more.
  std::optional<Explanation::Cost> cost{};
};

/// Runs an experiment. Unless it is to be `thorough`, a single pair of runs may do.
using RunTrial = std::function<TrialResult(const Setup&, bool thorough)>;

/// Lifts one condition at a time, and keeps it lifted if the finding stays. `explanation` is filled
/// in as it goes, so that it is of use if `run_trial` throws.
void search_conditions(Setup setup, const Conditions& conditions, const RunTrial& run_trial,
                       Explanation& explanation);

}  // namespace cuperturb
