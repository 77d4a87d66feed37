// One profiler against the baseline: the input of every detector.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "analysis/checks/match/blocked_calls.hpp"
#include "analysis/checks/match/burst_match.hpp"

namespace cuperturb {

/// Points into the experiment and the runs that it was made from.
struct Comparison {
  Comparison(const Experiment& experiment, std::span<const Sample> runs, std::size_t index);

  const Profiler& profiler;
  const Parameters& parameters;
  DecisionRule rule;
  Arms arms;
  BurstMatch match;
  CanaryEvidence canary;
  BlockedCalls blocked;

  /// Whether `test` holds for both runs of every pair.
  [[nodiscard]] bool holds_in_all_pairs(const std::function<bool(const Sample&)>& test) const;
  /// Whether the witness saw GPU work in both runs of every pair.
  [[nodiscard]] bool timed_by_gpu_work() const;
  /// Whether the profiler collects in only a part of some run.
  [[nodiscard]] bool has_window() const;
  /// Whether some run was ended before its work was done.
  [[nodiscard]] bool has_stopped_runs() const;
  /// The --load client's time; else first submit to last wait, or exec to exit without GPU work;
  /// one for each pair that has it. Runs that were stopped are timed as far as both have come.
  [[nodiscard]] std::vector<Paired> program_times() const;
  /// Whether the reference runs hold launches that the witness did not see.
  [[nodiscard]] bool witness_missed_launches() const;
  /// Why the witness's picture of the program may be incomplete; absent if it is whole.
  [[nodiscard]] std::optional<std::string> witness_gap() const;
};

}  // namespace cuperturb
