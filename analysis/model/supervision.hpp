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

struct SampledProcess {
  std::uint32_t pid = 0;
  std::uint32_t parent_pid = 0;
  Nanoseconds first_seen = 0;
  Nanoseconds last_seen = 0;
  std::vector<SampledImage> images;
  std::vector<SampledThread> threads;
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

struct GpuCondition {
  bool throttled = false;  ///< By heat or power, on a GPU that the run can see.
  unsigned other_processes = 0;
  unsigned clock_mhz = 0;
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
  /// Processes that outlived a run that went well, and were then ended.
  std::uint64_t leftovers_ended = 0;

  [[nodiscard]] bool succeeded() const { return is_success(ending, code); }
};

}  // namespace cuperturb
