// Where the time of some steps went.
#pragma once

#include <span>
#include <vector>

#include "analysis/model/burst.hpp"
#include "analysis/model/steps.hpp"

namespace cuperturb {

/// It points into the trace.
class StepTimer {
 public:
  StepTimer(const Trace& trace, bool timeline_has_gaps);

  /// As in StepSums.
  [[nodiscard]] HostTimes host_times_in(Window step) const;
  [[nodiscard]] StepSums sums_in(std::span<const Window> steps) const;
  /// Whether the host gets so far ahead of the GPU in `time` that its pace is not the program's.
  [[nodiscard]] bool runs_ahead_in(Window time) const;
  /// Their submits and their work, without signatures.
  [[nodiscard]] Burst as_a_burst(std::span<const Window> steps) const;

 private:
  [[nodiscard]] std::span<const HostCall> calls_in(Window time) const;
  void add_probes(StepSums& sums, Window time) const;

  const Trace& trace_;
  bool has_gaps_;

  /// For each call, how long the GPU held it up.
  std::vector<Nanoseconds> held_;
  std::vector<Nanoseconds> cpu_waits_;  // for each probe, since the thread's probe before
  double longest_probe_ = 0;
};

}  // namespace cuperturb
