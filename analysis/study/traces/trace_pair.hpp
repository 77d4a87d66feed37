// Two traces as an experiment of one round, in which BEFORE is both baseline and reference.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "analysis/checks/match/comparison.hpp"
#include "analysis/study/traces/kernel_tally.hpp"

namespace cuperturb {

inline constexpr double nearly_all_work = 0.9;

/// What is set against what, from the most telling to the least.
enum class Footing {
  bursts,      ///< Each burst against its like.
  all_bursts,  ///< Their sums, for the same amount of work.
  gpu_work,    ///< The same with the GPU's timeline alone.
  kernels,     ///< Only lengths: some trace has no clock.
  other_work,  ///< Nothing.
};

class TracePair {
 public:
  TracePair(const Trace& before_trace, const Trace& after_trace, double threshold_percent);
  TracePair(const TracePair&) = delete;
  TracePair& operator=(const TracePair&) = delete;

  [[nodiscard]] Footing footing() const { return footing_; }
  /// It has matched bursts down to Footing::gpu_work.
  [[nodiscard]] const Comparison& comparison() const { return *comparison_; }
  [[nodiscard]] double threshold() const { return comparison_->rule.threshold; }
  /// Whether the matched bursts hold nearly all the GPU work of both.
  [[nodiscard]] bool covers_traces() const { return covers_traces_; }
  /// How many times as many kernels AFTER has.
  [[nodiscard]] double length_ratio() const;
  [[nodiscard]] bool differ_in_length() const;
  /// The time that both take for the same work, if that can be told.
  [[nodiscard]] std::optional<Paired> times() const;

  const Trace& before;
  const Trace& after;
  const Likeness likeness;
  const KernelTallies before_kernels;
  const KernelTallies after_kernels;

 private:
  Footing find_footing();
  void set_work(GpuWork before_work, GpuWork after_work);
  void match_as_wholes();
  void settle_blocked_calls();

  Experiment experiment_;
  std::array<Sample, 3> runs_;
  std::optional<Comparison> comparison_;
  bool covers_traces_ = false;
  Footing footing_ = Footing::other_work;
};

/// Whether both name their GPU, and those are not the same model.
[[nodiscard]] bool differ_in_gpu(const Trace& one, const Trace& other);

}  // namespace cuperturb
