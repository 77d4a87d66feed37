// A run's GPU work, reduced to totals for each distinct burst and each distinct piece of work.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/measure/burst_times.hpp"
#include "analysis/measure/ledger.hpp"
#include "analysis/measure/operation_link.hpp"
#include "analysis/measure/program.hpp"
#include "analysis/measure/progress.hpp"
#include "analysis/replay/causes.hpp"

namespace cuperturb {

struct BurstKey {
  Signature content = 0;
  bool first_use = false;  ///< It loads a kernel, so it is unlike its later repeats.

  bool operator<(const BurstKey& other) const {
    return std::pair(content, first_use) < std::pair(other.content, other.first_use);
  }
};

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
  Tolls tolls;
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
  std::optional<double> work_ns;
  std::optional<double> share_returning_after_work;
};

struct SubmittedWork {
  std::uint64_t times = 0;
  Place place;  ///< Of the first time.
};

struct GpuWork {
  std::map<BurstKey, BurstGroup> bursts;
  /// Every burst as one, for programs whose threads cut their work differently in each run.
  BurstGroup whole;
  Signature whole_content = 0;
  std::map<Signature, SubmitCalls> calls;
  std::map<Signature, SubmittedWork> submitted;
  Ledger ledger;
  SubmitProgress progress;  ///< Of the busiest process.
  std::uint64_t launches = 0;
  std::uint64_t work_before_its_call = 0;  ///< Its times cannot be right.
  LaunchCounts kernel_launches;            ///< In the processes that the recorder traced.
  Nanoseconds first_submit = 0;
  Nanoseconds last_submit = 0;
  Nanoseconds last_wait = 0;

  [[nodiscard]] bool empty() const { return submitted.empty(); }
};

/// The recorder's trace of the process image that `witness` watched, which must have made a call.
const ProcessTrace* gpu_trace_for(const ProcessTrace& witness, const Program& program);

/// With `judged`, the figures of bursts and calls cover only the finished bursts within it.
GpuWork gpu_work_of(const Program& program, std::optional<Window> judged = std::nullopt);

}  // namespace cuperturb
