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

bool has_option(const Profiler& profiler, std::string_view beginning) {
  return profiler.name.find(beginning) != std::string::npos;
}

/// With what each did in the measurements of docs/results.md. Empty if none is known.
std::string lighter_settings_of(const Profiler& profiler) {
  const bool is_nsys = mentions(profiler, "nsys");
  const bool is_torch = profiler.window.trigger == ProfilerWindow::Trigger::announced;
  const auto settings = std::to_array<std::pair<bool, const char*>>({
      {is_nsys && has_option(profiler, "--cuda-graph-trace=node"),
       "Leave out --cuda-graph-trace=node: a loop of graphs was 36% slower with it, and 6% "
       "without."},
      {is_nsys && !has_option(profiler, "--sample=none"),
       "nsys is a little lighter with --sample=none --cpuctxsw=none --trace=cuda: a training step "
       "was 41% slower with them, and 50% without."},
      {is_torch && has_option(profiler, "=True"),
       "Turn off with_stack, record_shapes and their like: a training step was 97% slower with "
       "record_shapes, and 80% without."},
      {is_torch && !has_option(profiler, "activities=CUDA"),
       "activities=CUDA leaves the operators out: a training step was then 46% slower, not 80%."},
      {profiler.recorder_mode == environment::mode::api,
       "Leave the API calls out (here: -p cupti): a loop of launches was 49% slower with them, and "
       "30% without."},
  });
  std::string text;
  for (const auto& [applies, setting] : settings) {
    text += applies ? setting + std::string(" ") : "";
  }
  return text.empty() ? text : text + "--explain tries lighter settings on your program.";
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
      {lingers && profiler.window.trigger == ProfilerWindow::Trigger::announced &&
           !mentions(profiler, "TEARDOWN_CUPTI=1"),
       "Set TEARDOWN_CUPTI=1, so that CUPTI detaches: a graph's launch then took 2.2 µs afterwards "
       "instead of 41."},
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
  std::string usual = wording_of(kind).advice;
  const std::string lighter = lighter_settings_of(profiler);
  if (lighter.empty() || (kind != FindingKind::starvation && kind != FindingKind::slowdown &&
                          kind != FindingKind::launch_overhead)) {
    return usual;
  }
  return kind == FindingKind::launch_overhead ? lighter : usual + " " + lighter;
}

}  // namespace cuperturb
