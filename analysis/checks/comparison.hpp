// Samples with and without a profiler, matched: the input of every check.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "analysis/checks/match/blocked_calls.hpp"
#include "analysis/checks/match/burst_match.hpp"
#include "analysis/checks/match/step_match.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {

/// Points into the samples, the profiler and the metrics that it was made from.
struct Comparison {
  /// `known_profiler` is null where nothing is known of it, as between two traces.
  Comparison(Arms sorted, std::unique_ptr<const NoiseModel> noise_model,
             const Profiler* known_profiler = nullptr, std::span<const Metric> printed = {});

  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  Arms arms;
  std::unique_ptr<const NoiseModel> noise;
  const Profiler* profiler;
  std::span<const Metric> metrics;

  Resolution resolution = Resolution::runs;
  Message other_work;  ///< How two traces differ, if they are not of the same work.
  StepMatch steps;
  BurstMatch step_units;  ///< The same in the form of bursts.
  /// What overlap is judged by: bursts, or steps where those tell more.
  BurstMatch match;
  /// What the program's pace is judged by: steps, or bursts where those tell more.
  BurstMatch pace;
  CanaryEvidence canary;
  BlockedCalls blocked;

  [[nodiscard]] double threshold() const { return noise->threshold(); }
  [[nodiscard]] Decision decide(std::span<const Paired> pairs,
                                Quantity quantity = Quantity::time) const {
    return noise->decide(pairs, quantity);
  }
  /// `figure` in both samples of each pair.
  [[nodiscard]] std::vector<Paired> paired(
      const std::function<double(const Sample&)>& figure) const;
  /// Whether `test` holds for both samples of every pair.
  [[nodiscard]] bool holds_in_all_pairs(const std::function<bool(const Sample&)>& test) const;

  [[nodiscard]] bool is_of_traces() const { return resolution != Resolution::runs; }
  /// Only of traces.
  [[nodiscard]] const Traced& before() const { return arms.pairs.front().baseline->traced.value(); }
  [[nodiscard]] const Traced& after() const { return arms.pairs.front().profiled->traced.value(); }
  [[nodiscard]] bool differs_in_gpu() const;

  /// Whether the witness saw GPU work in both runs of every pair.
  [[nodiscard]] bool timed_by_gpu_work() const;
  [[nodiscard]] bool expects_window() const;
  /// Whether the profiler collects in only a part of some run.
  [[nodiscard]] bool has_window() const;
  /// Whether some run was ended before its work was done.
  [[nodiscard]] bool has_stopped_runs() const;
  /// The --load client's time; else first submit to last wait, or exec to exit without GPU work;
  /// one for each pair that has it. Runs that were stopped are timed as far as both have come.
  [[nodiscard]] std::vector<Paired> program_times() const;
  /// The same from where the steps have settled in both runs, if there are steps.
  [[nodiscard]] std::vector<Paired> settled_times() const;
  /// Why the witness's picture of the program may be incomplete, if it may.
  [[nodiscard]] Message witness_gap() const;
};

}  // namespace cuperturb
