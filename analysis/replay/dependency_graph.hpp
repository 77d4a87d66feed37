// One burst laid out for the question "what was each call and each piece of work waiting for?"
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "analysis/model/places.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/model/timeline.hpp"

namespace cuperturb {

using NodeIndex = std::optional<std::size_t>;

/// What a submit became on the GPU. A graph launch is one piece, since its edges are unknown.
struct Work {
  const Operation* first = nullptr;
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  Nanoseconds issued = 0;  ///< When its call had handed it over.
  /// When it would have started, had only its call, its stream and its events held it.
  Nanoseconds ready = 0;

  /// What starting takes by itself after the call.
  [[nodiscard]] Nanoseconds launch_lag() const {
    return std::min(start - issued, thresholds.launch_latency);
  }
  [[nodiscard]] Nanoseconds delay() const { return start - ready; }
  [[nodiscard]] bool is_kernel() const {
    return first->kind == OperationKind::kernel && !first->in_graph;
  }
  /// Whether it stood ready for longer than scheduling takes.
  [[nodiscard]] bool was_held() const { return delay() > 2 * thresholds.clock_slack; }
};

/// One of the program's calls.
struct Node {
  const HostCall* call = nullptr;
  const Submit* submit = nullptr;
  std::optional<Work> work{};
  NodeIndex previous_on_thread{};
  /// What it comes after or waits for: the last node on its stream, and an event's record.
  std::array<NodeIndex, 2> after{};
  /// The burst's beginning, or as long after it as work from before may have been in the way.
  Nanoseconds not_before = 0;
  Nanoseconds free_at = 0;  ///< When all of `after` had ended.
  Nanoseconds done = 0;     ///< When its stream had passed it.
  /// When everything that was submitted before it in its context had ended.
  Nanoseconds earlier_work_ended = 0;

  [[nodiscard]] bool is_kernel() const { return work && work->is_kernel(); }
};

/// When all the work so far ends, in each context.
class WorkEnds {
 public:
  explicit WorkEnds(const Burst& burst) : earliest_(std::max(burst.begin, burst.backlog_end)) {}

  void add(const HostCall& submit, Nanoseconds end) {
    ends_[submit.context] = std::max(of(submit), end);
  }

  [[nodiscard]] Nanoseconds of(const HostCall& call) const {
    const auto known = ends_.find(call.context);
    return known != ends_.end() ? known->second : earliest_;
  }

 private:
  Nanoseconds earliest_;
  std::map<std::uint16_t, Nanoseconds> ends_;
};

/// How large a kernel is for its GPU.
struct KernelSize {
  /// The share of the GPU's room for blocks that it takes from other kernels, at most 1.
  double room = 0;
  /// The share of the GPU's warp schedulers that it can give work to, at most 1.
  double reach = 0;
};

/// Absent if the trace does not tell the launch shape or the device's limits.
std::optional<KernelSize> size_of(const Operation& kernel, const Timeline& timeline);

/// How much of one resource is in use over time. Demands add up, to at most the whole of it.
class LoadProfile {
 public:
  struct Demand {
    Nanoseconds start = 0;
    Nanoseconds end = 0;
    double share = 1;
  };

  LoadProfile() = default;
  explicit LoadProfile(const std::vector<Demand>& demands);

  /// The time between the two moments, weighted by the share in use.
  [[nodiscard]] double used_between(Nanoseconds from, Nanoseconds to) const {
    return used_before(to) - used_before(from);
  }

 private:
  struct Level {
    Nanoseconds since = 0;
    double share = 0;
    double used_before = 0;
  };

  [[nodiscard]] double used_before(Nanoseconds time) const;

  std::vector<Level> levels_;
};

/// Points into the burst, the trace and `places`.
class DependencyGraph {
 public:
  /// The trace must have its GPU timeline.
  DependencyGraph(const Burst& burst, const Trace& trace, const Places& places);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const Burst& burst() const { return burst_; }
  [[nodiscard]] const Timeline& gpu() const { return gpu_; }
  [[nodiscard]] const Places& places() const { return places_; }

  [[nodiscard]] const TimeSet& tracers_time() const { return tracers_time_; }

  /// For how much of the call some GPU was at work.
  [[nodiscard]] Nanoseconds gpu_time_during(const HostCall& call) const;
  /// Whether other kernels left no room while `work` stood ready.
  [[nodiscard]] bool found_gpu_full(const Work& work) const;
  /// The least time that the work takes, however well it is packed.
  [[nodiscard]] Nanoseconds packed_time() const { return packed_time_; }

 private:
  void add_nodes(const Timeline& host);
  void add_loads();

  const Burst& burst_;
  const Timeline& gpu_;
  const Places& places_;
  const TimeSet& tracers_time_;
  std::vector<Node> nodes_;
  LoadProfile busy_;
  std::map<std::uint8_t, LoadProfile> room_by_device_;
  Nanoseconds packed_time_ = 0;
};

/// What starting takes by itself after the work ahead of the node's own. Negative for a dependent
/// launch, which starts before the kernel ahead of it ends.
Nanoseconds handover_lag(const Node& node);

}  // namespace cuperturb
