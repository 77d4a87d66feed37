// A run's GPU work, reduced to totals for each distinct burst and each distinct piece of work.
// Times are nanoseconds.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/model/steps.hpp"
#include "analysis/model/time_set.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// What a cause costs in some bursts, and where most of all.
struct Cost {
  double ns = 0;
  Place place{};
  bool is_likely = false;  ///< The pattern fits, but the trace holds no proof.
  double lead_ns = 0;      ///< In a sum: by how much the range of `place` is ahead of the others.

  /// For repeats of one burst. The sum keeps a place in the NVTX range that has most of the cost.
  void add(const Cost& other);
};
using Costs = std::map<CauseKind, Cost>;

/// All bursts of a run that have the same key. The figures are sums over them.
struct BurstGroup {
  int count = 0;
  HostTimes host;
  double launches = 0;   ///< First uses apart.
  int count_on_gpu = 0;  ///< Those that `gpu` covers.
  GpuTimes gpu;
  bool records_events = false;
  bool launches_kernels = false;
  bool has_a_thread_for_each_stream = false;
  std::set<Signature> work;
  std::vector<Lane> lanes;  ///< Of the last one, like `place`.
  Place place;
  Total settled;  ///< Their submits and their time after warm-up, which is what `costs` are of.
  Costs costs;
  std::vector<float> spans;  ///< Of each, in order.
  /// For each NVTX range, the indices into `spans` of the bursts that it holds.
  std::map<std::string, std::vector<std::size_t>> in_range;
};

/// The asynchronous calls that submit one piece of work. Durations are those of the quickest
/// fifth, which a busy host or a few slow calls leave unchanged.
struct SubmitCalls {
  CallKind kind = CallKind::other;
  std::string name;  ///< The kernel's symbol, else the call's name.
  double call_ns = 0;
  double slow_call_ns = 0;  ///< That of the slowest fifth; zero if there are too few to tell.
  std::optional<double> work_ns{};
  std::optional<double> late_share{};  ///< Of those that outlast their work.
  bool after_warm_up = false;
};

struct SubmittedWork {
  std::uint64_t times = 0;
  Place place;  ///< Of the first time.
};

/// A kernel and its launch shape, a stream, a driver call or an NVTX range.
struct Subject {
  Scope scope = Scope::kernel;
  std::string name;  ///< Of a kernel, its symbol.
  std::uint64_t shape = 0;

  auto operator<=>(const Subject&) const = default;
};

struct SubjectTotals {
  Total calls;
  Total on_gpu;
  /// Of the same kernel in other shapes, before it first ran in this one.
  std::uint64_t earlier_launches = 0;
};
using Totals = std::map<Subject, SubjectTotals>;

struct GpuWork {
  std::map<BurstKey, BurstGroup> bursts;
  /// Every burst as one, for programs whose threads cut their work differently in each run.
  BurstGroup whole;
  Signature whole_content = 0;
  std::map<Signature, SubmitCalls> calls;
  std::map<Signature, SubmittedWork> submitted;
  Totals totals;
  /// Processes that work at the same time share one, and the busiest of them stands for it.
  std::size_t stages = 0;
  SubmitProgress progress;  ///< Through all stages, like `loops`.
  std::vector<Steps> loops;
  std::vector<Steps> side_loops;  ///< Those of the other processes.
  /// One for each stage with a loop, from the end of the one before it or from the first submit.
  std::vector<Window> warm_ups;

  std::uint64_t launches = 0;
  std::uint64_t most_launches = 0;         ///< Of one process, where a profiler counts them.
  std::uint64_t work_before_its_call = 0;  ///< Its times cannot be right.
  /// The kernel launches that each instrument saw, in the processes that the recorder traced.
  std::uint64_t witnessed_launches = 0;
  std::uint64_t recorded_launches = 0;
  Nanoseconds first_submit = 0;
  Nanoseconds last_submit = 0;
  Nanoseconds last_wait = 0;
  Nanoseconds in_last_waits = 0;  ///< Inside those that follow the last process's last submit.

  [[nodiscard]] bool empty() const { return submitted.empty(); }
  /// Whether its main loop, or else a burst, is seen on the GPU kernel by kernel.
  [[nodiscard]] bool has_timeline() const;
  /// Where the first warm-up ends; zero without a loop.
  [[nodiscard]] Nanoseconds settled_at() const {
    return warm_ups.empty() ? 0 : warm_ups.front().end;
  }
  /// The last wait. After a loop, the time in which a program shuts down before it waits once more
  /// is left out.
  [[nodiscard]] Nanoseconds end_of_work() const;
  [[nodiscard]] double settled_time() const {
    return static_cast<double>(end_of_work() - first_submit) - warm_up_time();
  }
  [[nodiscard]] double warm_up_time() const {
    return static_cast<double>(TimeSet(warm_ups).length());
  }
  [[nodiscard]] double time_at_work() const {
    return static_cast<double>(last_wait - first_submit);
  }
};

}  // namespace cuperturb
