// Finds the same bursts in every run, by their content.
#pragma once

#include <optional>
#include <vector>

#include "analysis/model/sample.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {

/// The same burst in the two runs of one round. Times are means over its repeats.
struct BurstRound {
  HostTimes baseline;
  HostTimes profiled;
  std::optional<GpuTimes> profiled_gpu;
  std::optional<StepNoise> noise{};
  /// Known also where `profiled_gpu` is not, because the profiler traces graphs as a whole.
  std::optional<double> profiled_at_work{};

  void set_profiled_gpu(const std::optional<GpuTimes>& times, bool is_of_traces);
  [[nodiscard]] double growth() const { return profiled.span - baseline.span; }
};

struct MatchedBurst {
  const BurstGroup* example = nullptr;  ///< From a baseline run.
  const BurstGroup* reference_example = nullptr;
  const BurstGroup* profiled_example = nullptr;
  double repeats = 0;  ///< In one baseline run; in the profiled one, if that is partial.
  double span = 0;     ///< Its median in the baseline.
  std::vector<BurstRound> rounds{};
  /// From each reference run that shows it.
  std::vector<GpuTimes> references{};
  bool is_a_step = false;
  bool is_warm_up = false;  ///< It loads a kernel, or comes before the steps settle.

  [[nodiscard]] std::optional<GpuTimes> mean_reference() const;
  [[nodiscard]] bool has_own_timeline() const;
  /// For how long the GPU works under the profiler; zero if its own trace does not tell.
  [[nodiscard]] double profiled_gpu_at_work() const;
  /// For how long the GPU works without the profiler. Where no reference shows that, the profiler's
  /// own trace does, unless its work would not fit into the baseline's span.
  [[nodiscard]] std::optional<double> gpu_at_work() const;
  /// The queue held the host back, and hundreds of launches were still in it at the end.
  [[nodiscard]] bool queue_stayed_full(const HostTimes& times) const;
};

struct BurstMatch {
  std::vector<MatchedBurst> bursts;
  /// False if much of the program's work differs from run to run and is left out.
  bool covers_program = false;
  bool is_scaled = false;
};

BurstMatch match_bursts(const Arms& arms);

/// All of each as one burst, scaled to the same amount of work.
BurstMatch match_sums(const GpuWork& before, const GpuWork& after);

// Whether two traces are of the same work, and on the same GPU.

/// How they differ, unless they have the same kernels in the same proportions, whatever their
/// lengths.
Message difference_in_work(const Traced& before, const Traced& after);

/// Whether one has more kernels than the other, by the threshold.
[[nodiscard]] bool differ_in_length(const Traced& before, const Traced& after, double threshold);

/// Whether both name their GPU, and those are not the same model.
[[nodiscard]] bool differ_in_gpu(const Traced& before, const Traced& after);

}  // namespace cuperturb
