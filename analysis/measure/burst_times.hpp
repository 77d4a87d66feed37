// Where the time of one burst went, on the host and on the GPU. All figures are nanoseconds.
#pragma once

#include <optional>
#include <vector>

#include "analysis/measure/bursts.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

struct HostTimes {
  double span = 0;
  double waiting = 0;  ///< From the last submit to the end.
  /// What all its launches would cost, gaps included, if the GPU never held one back.
  double launching = 0;
  double in_launches = 0;    ///< Inside launch calls, summed over threads.
  double in_any_launch = 0;  ///< With at least one thread inside one.

  [[nodiscard]] double submitting() const { return span - waiting; }
  void add(const HostTimes& other, double weight = 1);
};

struct GpuTimes {
  double kernels = 0;  ///< A count.
  double kernel_time = 0;
  double kernel_busy = 0;
  double copy_time = 0;
  double host_copy_time = 0;    ///< Of copies that may involve host memory.
  double hidden_copy_time = 0;  ///< Spent beside a kernel or another copy.
  /// How much sooner the burst would end if work waited only for the host and its own stream.
  /// A slow host leaves this unchanged; a GPU that takes streams in turn raises it.
  double held_back = 0;
  bool held_back_known = true;
  /// The time by which kernels started before the kernel ahead on their own stream had ended.
  double in_stream_overlap = 0;
  bool has_graph_nodes = false;
  double communication = 0;
  double hidden_communication = 0;  ///< Beside another kernel.
  bool has_parallel_paths = false;  ///< Several streams, or work that did overlap.

  [[nodiscard]] double hidden_kernel_time() const { return kernel_time - kernel_busy; }
  void add(const GpuTimes& other, double weight = 1);
};

HostTimes host_times_of(const Burst& burst);

/// Absent if work that the burst submitted is missing from the GPU timeline. Some copies never
/// reach a GPU, so a copy counts as missing only where the timeline is known to have gaps. There a
/// graph counts as missing too: nothing says how many nodes it should have.
std::optional<GpuTimes> gpu_times_of(const Burst& burst, bool timeline_has_gaps);

/// One lane for each of the burst's first few streams; none if its work is too fine to draw.
std::vector<Lane> lanes_of(const Burst& burst);

}  // namespace cuperturb
