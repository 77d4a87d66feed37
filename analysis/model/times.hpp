// Where the time of a burst or a step went, on the host and on the GPU, in nanoseconds.
#pragma once

#include <algorithm>

namespace cuperturb {

struct Total {
  double count = 0;
  double ns = 0;

  void add(double duration_ns, double times = 1) {
    count += times;
    ns += duration_ns;
  }
  [[nodiscard]] double mean_ns() const { return ns / count; }
};

struct HostTimes {
  double span = 0;
  double waiting = 0;  ///< From the last submit to the end.
  /// What all its launches would cost, gaps included, if the GPU never held one back.
  double launching = 0;
  double in_launches = 0;    ///< Inside launch calls, summed over threads.
  double in_any_launch = 0;  ///< With at least one thread inside one.
  double waits = 0;          ///< A count.

  [[nodiscard]] double submitting() const { return span - waiting; }
  void add(const HostTimes& other, double weight = 1);
};

struct GpuTimes {
  double kernels = 0;  ///< A count.
  double kernel_time = 0;
  double kernel_busy = 0;
  double copy_time = 0;
  double host_copy_time = 0;  ///< Of copies that may involve host memory.
  double memset_time = 0;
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
  /// The time with a kernel or a copy running.
  [[nodiscard]] double busy() const { return kernel_busy + copy_time - hidden_copy_time; }
  /// With memsets, which seldom run beside anything, as a share of `span`.
  [[nodiscard]] double busy_share(double span) const {
    return std::min(1.0, (busy() + memset_time) / span);
  }
  void add(const GpuTimes& other, double weight = 1);
};

}  // namespace cuperturb
