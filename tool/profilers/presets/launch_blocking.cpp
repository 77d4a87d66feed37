// CUDA's own switch that makes every launch wait for its kernel.
#include "tool/profilers/preset.hpp"

namespace cuperturb {

Presets launch_blocking_presets() {
  static constexpr const char* variable = "CUDA_LAUNCH_BLOCKING=1";
  return {
      {.name = "launch-blocking",
       .help = variable,
       .in_suite = Preset::InSuite::quick,
       .resolve = [](const ToolCommand&) { return Profiler{.name = {}, .variables = {variable}}; },
       .conditions =
           [](const Preset::Case&) { return Conditions{switching_to(variable, "none", "")}; }}};
}

}  // namespace cuperturb
