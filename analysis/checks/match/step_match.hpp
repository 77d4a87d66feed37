// Finds the same loop, and the same steps of it, in every run.
#pragma once

#include <optional>
#include <vector>

#include "analysis/checks/match/burst_match.hpp"
#include "analysis/model/sample.hpp"

namespace cuperturb {

/// One loop in the two runs of a round.
struct StepPair {
  const Steps* baseline = nullptr;
  const Steps* profiled = nullptr;
  /// The steps that are compared: those that have settled in both, and lie in the window if there
  /// is one.
  StepRange judged{};
  StepRange before{};
  StepRange after{};
  /// Stands for the host probes in a result that has none.
  std::optional<StepNoise> without_probes{};

  [[nodiscard]] StepNoise noise_in(StepRange range) const;
};

struct MatchedLoop {
  std::vector<StepPair> rounds;  ///< One for each pair.
  std::vector<const Steps*> references{};
  BurstGroup example{};  ///< What its steps submit, from a baseline run.
  BurstGroup reference_example{};
  BurstGroup profiled_example{};
};

struct StepMatch {
  std::vector<MatchedLoop> loops;  ///< The one with the most time first.
  bool has_window = false;
  /// Nothing said that the profiler has a window: the steps changed their speed for a while.
  bool is_unannounced = false;

  /// Each loop's step, in the form of a burst. It points into `loops`.
  [[nodiscard]] BurstMatch as_bursts(const Arms& arms) const;
};

StepMatch match_steps(const Arms& arms);

}  // namespace cuperturb
