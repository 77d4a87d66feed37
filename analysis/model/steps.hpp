// A loop's settled steps, in a bounded number of blocks however long the run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "analysis/model/burst.hpp"
#include "analysis/model/progress.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// Steps are counted from zero, warm-up included; `to` is the first that is left out.
struct StepRange {
  std::size_t from = 0;
  std::size_t to = 0;

  [[nodiscard]] std::size_t size() const { return to > from ? to - from : 0; }
  [[nodiscard]] StepRange within(StepRange other) const {
    return {std::max(from, other.from), std::min(to, other.to)};
  }
};

/// Sums over some steps. In `host`, `waiting` is all the time that the GPU held the host up, and
/// `launching` the rest but for the pause that follows a wait.
struct StepSums {
  double steps = 0;
  HostTimes host{};
  Effort effort{};
  double steps_on_gpu = 0;  ///< Those that `gpu` covers.
  GpuTimes gpu{};
  Total probes{};
  double cpu_wait_ns = 0;  ///< For which a launching thread stood ready without a CPU.
  double host_functions = 0;
  Total quick_launches{};  ///< For each step, what the quickest fifth of its launch calls take.

  void add(const StepSums& other);
  [[nodiscard]] double step_ns() const { return host.span / steps; }
  [[nodiscard]] double launches() const { return effort.kernel_launches + effort.graph_launches; }
  /// In one step; absent unless the timeline shows most of them.
  [[nodiscard]] std::optional<GpuTimes> mean_gpu() const;
};

struct StepBlock {
  StepRange range;
  Window first_step;
  StepSums sums{};
};

struct Steps {
  std::size_t count = 0;
  std::size_t warm_up = 0;  ///< So many of them come before the steps settle.
  double submits = 0;       ///< In a typical one.
  double median_ns = 0;
  Nanoseconds settled_at = 0;
  Nanoseconds ended_at = 0;
  /// Of the kernels, shapes and sizes in its later half, which warm-up does not reach.
  Signature content = 0;
  /// None holds a pause, such as a profiler makes when it opens or closes its window.
  std::vector<StepBlock> blocks{};
  /// The settled steps, cut where they change their speed.
  std::vector<StepRange> stretches{};
  /// Those before, in and after a window that is known, if there is one.
  StepRange before{};
  std::optional<StepRange> in_window{};
  StepRange after{};
  Place place{};  ///< Of a typical one, like `lanes`.
  std::vector<Lane> lanes{};
  std::size_t stage = 0;      ///< Which of the run's stages it is in, from zero.
  bool is_side_loop = false;  ///< Its process is not the busiest of that stage.

  [[nodiscard]] StepRange settled() const { return {warm_up, count}; }
  [[nodiscard]] double settled_ns() const {
    return median_ns * static_cast<double>(settled().size());
  }
  /// Those that share a step with `range`.
  [[nodiscard]] std::span<const StepBlock> blocks_in(StepRange range) const;
  [[nodiscard]] StepSums sums_in(StepRange range) const;
  /// A step of typical length among them; there must be one.
  [[nodiscard]] Window typical_in(StepRange range) const;
};

}  // namespace cuperturb
