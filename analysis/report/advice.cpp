#include <algorithm>
#include <optional>

#include "analysis/model/symbols.hpp"
#include "analysis/report/report.hpp"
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
  if (known && (kind == FindingKind::serialization || kind == FindingKind::overlap_loss ||
                kind == FindingKind::blocking_launch)) {
    return *known;
  }
  if (kind == FindingKind::residual && mentions(profiler, "ncu")) {
    return "ncu stays in the process after its last kernel. Time the program in another run.";
  }
  if (kind == FindingKind::residual &&
      (mentions(profiler, "nsys") || mentions(profiler, "TEARDOWN_CUPTI=1"))) {
    return "Time the program before profiling it, or in another run.";
  }
  if (kind == FindingKind::affinity && mentions(profiler, "ncu")) {
    return "ncu asks NVML about the machine, which pins the thread while it answers. If the mask "
           "is back within milliseconds, it does no harm.";
  }
  if (kind == FindingKind::slowdown && profiler.name.empty()) {
    return "Do not take absolute times from AFTER.";
  }
  if (kind == FindingKind::speedup && profiler.name.empty()) {
    return "Swap the two traces to see what slows BEFORE down.";
  }
  return wording_of(kind).advice;
}

}  // namespace cuperturb
