// Only advice may know a profiler by its name. Verdicts rest on evidence alone.
#include <fmt/core.h>
#include <algorithm>
#include <array>

#include "analysis/model/symbols.hpp"
#include "analysis/report/report.hpp"
#include "cuperturb/environment.hpp"

namespace cuperturb {
namespace {

bool mentions(const Profiler& profiler, const std::string& word) {
  const auto matches = [&word](const std::string& known) { return base_name(known) == word; };
  return std::ranges::any_of(profiler.prefix, matches) ||
         std::ranges::any_of(profiler.variables, matches);
}

}  // namespace

std::string advice_for(FindingKind kind, const Profiler& profiler) {
  const bool runs_in_turn = kind == FindingKind::serialization ||
                            kind == FindingKind::overlap_loss ||
                            kind == FindingKind::blocking_launch;
  const bool lingers = kind == FindingKind::residual;
  const bool is_ncu = mentions(profiler, "ncu");
  const auto special_cases = std::to_array<std::pair<bool, const char*>>({
      {runs_in_turn && profiler.recorder_mode == environment::mode::serial,
       "Trace with CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, not CUPTI_ACTIVITY_KIND_KERNEL "
       "(here: -p cupti)."},
      {runs_in_turn && profiler.recorder_mode == environment::mode::legacy,
       "Use a profiler that does not wait after each call (here: -p cupti)."},
      {runs_in_turn && mentions(profiler, "CUDA_LAUNCH_BLOCKING=1"),
       "Unset CUDA_LAUNCH_BLOCKING. It is for locating errors, not for timing."},
      {runs_in_turn && is_ncu,
       "ncu runs each kernel that it measures alone. Narrow it with -k or --launch-count, and "
       "judge overlap with a tracer."},
      {lingers && is_ncu,
       "ncu stays in the process after its last kernel. Time the program in another run."},
      {lingers && (mentions(profiler, "nsys") || mentions(profiler, "TEARDOWN_CUPTI=1")),
       "Time the program before profiling it, or in another run."},
      {kind == FindingKind::slowdown && profiler.name.empty(),
       "If a profiler made AFTER slower, take no absolute times from it."},
      {kind == FindingKind::speedup && profiler.name.empty(),
       "Swap the two traces to see what slows BEFORE down."},
  });
  for (const auto& [applies, advice] : special_cases) {
    if (applies) {
      return advice;
    }
  }
  return wording_of(kind).advice;
}

}  // namespace cuperturb
