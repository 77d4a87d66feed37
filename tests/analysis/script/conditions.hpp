#pragma once

#include <string>

#include "analysis/model/time.hpp"

namespace cuperturb::testing {

/// What the machine and a profiler do to a scripted program. The default is no profiler.
struct Conditions {
  Nanoseconds launch_cost = 4 * microsecond;  ///< Of each call that submits work.
  double kernel_stretch = 1;
  double host_stretch = 1;  ///< Of the time in ScriptedProcess::compute().
  bool kernels_take_turns = false;
  bool copies_take_turns_with_kernels = false;
  bool launches_block = false;
  bool copies_block = false;
  /// Work submitted after an event waits for it, on any stream: traced events in a single queue.
  bool events_hold_back_streams = false;
  bool dependent_launches_wait = false;
  /// The first launch of each kernel waits for the work that is running.
  bool loads_lazily = false;
  unsigned work_queues = 0;     ///< Zero for one for each stream.
  std::string cpus_near_gpu{};  ///< If set, the supervisor also samples the threads.
  bool recorded = false;        ///< The run leaves a GPU timeline.
  std::string pinned_to{};      ///< A list of CPUs, set by a wrapper before the program starts.
  double jitter = 0.005;        ///< Each run's speeds are off by up to this share.
};

/// The recorder's lightest mode, which is also that of reference runs.
inline Conditions traced(Conditions conditions = {}) {
  conditions.launch_cost += 1500;
  conditions.recorded = true;
  return conditions;
}

}  // namespace cuperturb::testing
