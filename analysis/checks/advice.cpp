#include "analysis/checks/advice.hpp"

#include <algorithm>
#include <optional>

#include "analysis/measure/program.hpp"
#include "cuperturb/environment.hpp"

namespace cuperturb {
namespace {

bool mentions(const Profiler& profiler, const std::string& word) {
  const auto matches = [&word](const std::string& known) { return base_name(known) == word; };
  return std::any_of(profiler.prefix.begin(), profiler.prefix.end(), matches) ||
         std::any_of(profiler.variables.begin(), profiler.variables.end(), matches);
}

/// The setting that makes a known profiler run work in turn.
std::optional<std::string> known_serializing_setting(const Profiler& profiler) {
  if (profiler.recorder_mode == environment::mode::serial) {
    return "Trace with CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, not CUPTI_ACTIVITY_KIND_KERNEL "
           "(here: -p cupti).";
  }
  if (profiler.recorder_mode == environment::mode::legacy) {
    return "Use a profiler that does not wait after each call (here: -p cupti).";
  }
  if (mentions(profiler, "CUDA_LAUNCH_BLOCKING=1")) {
    return "Unset CUDA_LAUNCH_BLOCKING. It is for locating errors, not for timing.";
  }
  if (mentions(profiler, "ncu")) {
    return "ncu runs each kernel that it measures alone. Narrow it with -k or --launch-count, and "
           "judge overlap with a tracer.";
  }
  return std::nullopt;
}

}  // namespace

std::string advice_for(FindingKind kind, const Profiler& profiler) {
  const auto known = known_serializing_setting(profiler);
  switch (kind) {
    case FindingKind::serialization:
      return known.value_or(
          "Turn off counter collection and any setting that runs kernels one at a time; a CUPTI "
          "tracer should use the concurrent kernel kind.");
    case FindingKind::overlap_loss:
    case FindingKind::blocking_launch:
      return known.value_or(
          "Turn off any setting that waits after each call, and check that the profiler does not "
          "set CUDA_LAUNCH_BLOCKING.");
    case FindingKind::hang:
      return "If kernels wait for each other or for the host, use a profiler that keeps them "
             "concurrent. If the run is only slow, raise --timeout.";
    case FindingKind::crash:
      return "Read the stderr file of a profiled run in the experiment's folder.";
    case FindingKind::starvation:
      return "Do not read the gaps in this profile as the program's own. Trace less, or submit "
             "fewer, longer kernels.";
    case FindingKind::launch_overhead:
      return "Trace less: leave out API calls and call stacks, or profile a short range.";
    case FindingKind::kernel_time:
      return "Do not take kernel durations from this profile. Turn off instrumentation, counters "
             "and clock control, or time the kernels with a tracer.";
    case FindingKind::work_change:
      return "The profile shows other work than the real run. Look for choices made by timing "
             "(autotuning, loops with a time limit), and pin them.";
    case FindingKind::residual:
      if (mentions(profiler, "ncu")) {
        return "ncu stays in the process after its last kernel. Time the program in another run.";
      }
      return "Time the program before profiling it, or in another run. With torch.profiler, set "
             "TEARDOWN_CUPTI=1 so that CUPTI detaches.";
    case FindingKind::affinity:
      if (mentions(profiler, "ncu")) {
        return "ncu asks NVML about the machine, which pins the thread while it answers. If the "
               "mask is back within milliseconds, it does no harm.";
      }
      return "Turn off the profiler's CPU pinning, or pin the unprofiled run the same way.";
    case FindingKind::slowdown:
      return "Take absolute times from an unprofiled run.";
    case FindingKind::regression:
    case FindingKind::workload_failed:
    case FindingKind::missing:
      return {};
    case FindingKind::speedup:
      break;
  }
  return "Do not take the profiled time for the real one. Profilers can keep clocks high and "
         "threads awake.";
}

std::string event_tracing_advice() {
  return "Turn off event tracing (nsys: --cuda-event-trace=false), or raise "
         "CUDA_DEVICE_MAX_CONNECTIONS so that streams do not share a queue.";
}

}  // namespace cuperturb
