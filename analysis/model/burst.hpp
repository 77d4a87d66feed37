// A burst is the work that a process submits until it has waited for all of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "analysis/model/trace.hpp"

namespace cuperturb {

/// Stands for some content, and is the same in every run that has that content.
using Signature = std::uint64_t;

struct Submit {
  const HostCall* call = nullptr;
  Operations operations{};
  Signature work = 0;  ///< Of the kernel and its shape, or the kind and size of the transfer.
  /// From the end of the thread's previous call in the burst to the end of this one.
  Nanoseconds cost = 0;
  /// The first launch of a kernel or graph also loads it.
  bool first_use = false;
  /// So soon after a wait that the driver's queue cannot be full and hold the call back.
  bool unhindered = true;

  [[nodiscard]] bool is_launch() const { return cuperturb::is_launch(*call); }
  /// Zero if it has no work.
  [[nodiscard]] Nanoseconds work_end() const {
    return operations.empty() ? 0 : std::ranges::max(operations, {}, &Operation::end)->end;
  }
};

/// What bursts must share to be repeats of each other.
struct BurstKey {
  Signature content = 0;
  bool first_use = false;  ///< It loads a kernel, so it is unlike its later repeats.

  auto operator<=>(const BurstKey&) const = default;
};

struct Burst {
  Nanoseconds begin = 0;
  Nanoseconds submitted = 0;  ///< When the host had nothing left to do but wait.
  Nanoseconds end = 0;
  /// When the work from before it had ended, if that is known and the host had not waited for it.
  Nanoseconds backlog_end = 0;
  Signature content = 0;
  bool waited_for = false;      ///< False if the trace ends first.
  bool records_events = false;  ///< Between its submits: a later event holds nothing back.
  bool has_a_thread_for_each_stream = false;  ///< And more than one.
  std::vector<Submit> submits;
  /// GPU work within its span that could not be tied to one of its submits.
  std::vector<const Operation*> unlinked;

  [[nodiscard]] BurstKey key() const {
    return {content, std::ranges::any_of(submits, &Submit::first_use)};
  }
  /// Memsets apart.
  [[nodiscard]] bool has_unlinked_work() const {
    return std::ranges::any_of(unlinked,
                               [](auto* work) { return work->kind != OperationKind::memset; });
  }
};

// Where the time of a burst or a step went, on the host and on the GPU, in nanoseconds.

struct Total {
  double count = 0;
  double ns = 0;

  void add(double duration_ns, double times = 1) {
    count += times;
    ns += duration_ns;
  }
  [[nodiscard]] double mean_ns() const { return ns / count; }
};

/// The quantile of calls' durations that a busy host, or a few slow calls, leave unchanged.
inline constexpr double quickest_fifth = 0.2;

struct HostTimes {
  double span = 0;
  double waiting = 0;  ///< From the last submit to the end.
  /// What all its launches would cost, gaps included, if the GPU never held one back.
  double launching = 0;
  double in_launches = 0;    ///< Inside launch calls, summed over threads.
  double in_any_launch = 0;  ///< With at least one thread inside one.
  double waits = 0;          ///< A count.
  /// How often a submit follows one on another stream with no wait between them.
  double stream_changes = 0;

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
  double closed_graph_time = 0;  ///< Of graphs that were traced as a whole, without their nodes.
  double hidden_copy_time = 0;   ///< Spent beside a kernel or another copy.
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
  /// With memsets and whole graphs, which are taken to run beside nothing.
  [[nodiscard]] double at_work() const { return busy() + memset_time + closed_graph_time; }
  [[nodiscard]] double busy_share(double span) const { return std::min(1.0, at_work() / span); }
  void add(const GpuTimes& other, double weight = 1);
};

}  // namespace cuperturb
