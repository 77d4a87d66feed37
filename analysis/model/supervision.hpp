// What the supervisor saw of one run, from outside its processes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/cpu_set.hpp"
#include "analysis/model/time.hpp"

namespace cuperturb {

struct MaskSample {
  Nanoseconds time = 0;
  CpuSet allowed;
};

/// Counters are as of the last sample, and absent where the kernel does not offer them.
struct SampledThread {
  std::uint32_t id = 0;
  std::string name;
  Nanoseconds first_seen = 0;
  Nanoseconds last_seen = 0;
  Nanoseconds cpu_time = 0;
  std::optional<std::uint64_t> migrations;
  std::optional<std::uint64_t> involuntary_switches;
  std::vector<MaskSample> masks;          ///< The first sample, then each one that differed.
  std::optional<Nanoseconds> cpu_wait{};  ///< Spent ready to run, but without a CPU.
};

/// A command line that a process was seen to have; exec starts another.
struct SampledImage {
  Nanoseconds first_seen = 0;
  std::vector<std::string> arguments;
};

struct MemorySample {
  Nanoseconds time = 0;
  std::uint64_t bytes = 0;
};

struct SampledProcess {
  std::uint32_t pid = 0;
  std::uint32_t parent_pid = 0;
  Nanoseconds first_seen = 0;
  Nanoseconds last_seen = 0;
  std::vector<SampledImage> images;
  std::vector<SampledThread> threads;
  std::vector<MemorySample> peak_memory{};  ///< Each time that its resident peak had risen.
  bool is_traced = false;                   ///< Through ptrace.
};

enum class Ending {
  exited,
  signalled,
  timed_out,
  interrupted,
  stopped,  ///< Ended on purpose before its work was done, which is no failure.
  never_ready,
  ended_unready,
  ended_under_load,
  load_failed,  ///< The code is the client's.
};

constexpr bool is_timeout(Ending ending) {
  return ending == Ending::timed_out || ending == Ending::never_ready;
}

constexpr bool is_success(Ending ending, int code) {
  return (ending == Ending::exited && code == 0) || ending == Ending::stopped;
}

/// How a process ended, as the one that waited for it was told.
struct ProcessExit {
  std::uint32_t pid = 0;
  std::uint32_t waiter = 0;  ///< Zero for the supervisor.
  Ending ending = Ending::exited;
  int code = 0;
  Nanoseconds time = 0;
};

/// The tightest limit that a cgroup puts on the run's CPU time.
struct CpuQuota {
  double cpus = 0;
  Nanoseconds period = 0;
  std::uint64_t throttled_periods = 0;
  Nanoseconds throttled = 0;  ///< Summed over the CPUs.
};

/// What NVML does not tell, as under MIG or without permission, is absent.
struct GpuCondition {
  std::optional<bool> throttled{};  ///< By heat or power, on a GPU that the run can see.
  std::optional<unsigned> other_processes{};
  std::optional<unsigned> clock_mhz{};
  CpuSet near_cpus{};  ///< Next to any GPU that the run can see; empty if unknown.
};

struct Supervision {
  Ending ending = Ending::exited;
  int code = 0;  ///< The exit status, or the signal.
  std::uint32_t root_pid = 0;
  Nanoseconds started = 0;
  Nanoseconds root_ended = 0;  ///< When the process that was started ended.
  Nanoseconds all_ended = 0;   ///< When its last descendant did, or was left running.
  Nanoseconds longest_sampling_gap = 0;
  Nanoseconds cpu_time = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::vector<SampledProcess> processes;
  std::optional<GpuCondition> gpu;
  /// The part of the run that counts, where that is not all: from ready, or until asked to stop.
  std::optional<Window> measured{};
  /// After that: from when the recorder was asked to attach, until it had all that counts.
  std::optional<Window> traced{};
  /// Processes that outlived a run that went well, and were then ended.
  std::uint64_t leftovers_ended = 0;
  std::vector<ProcessExit> exits{};  ///< Of the first process, and of orphans.
  std::optional<CpuQuota> cpu_quota{};
  bool counts_events = false;         ///< The first process had a perf event or a BPF program open.
  std::vector<std::string> traces{};  ///< The files that the injected libraries left.
  /// The names of other files that changed: in the run's folder, in the working folder, and where
  /// the profiler's words point.
  std::vector<std::string> written{};
  /// Why nothing is kept of a trace that the profiler wrote, for each such trace.
  std::vector<std::string> unkept_profiles{};

  [[nodiscard]] bool succeeded() const { return is_success(ending, code); }
};

}  // namespace cuperturb
