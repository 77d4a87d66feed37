// The modes of cuperturb's own recorder.
#include "cuperturb/environment.hpp"
#include "tool/machine/installation.hpp"
#include "tool/profilers/preset.hpp"

namespace cuperturb {
namespace {

Preset recorder_preset(const char* name, const char* help, const char* mode,
                       const Conditions& conditions, bool is_simulation = false) {
  return {.name = name,
          .help = help,
          .in_suite = is_simulation ? Preset::InSuite::never : Preset::InSuite::quick,
          .resolve =
              [mode, is_simulation](const ToolCommand&) {
                installation::require_recorder();
                return Profiler{.name = {}, .recorder_mode = mode, .simulation = is_simulation};
              },
          .conditions = [conditions](const Preset::Case&) { return conditions; }};
}

}  // namespace

Presets recorder_presets() {
  return {
      recorder_preset("cupti", "CUPTI tracing concurrent kernels and copies",
                      environment::mode::kernels,
                      {switching_to("tracing kernels and copies", "cupti-idle", "everything")}),
      recorder_preset("cupti-api", "the same, with API calls", environment::mode::api,
                      {switching_to("tracing API calls", "cupti", "API calls and waits")}),
      recorder_preset("cupti-serial", "CUPTI's serializing kernel kind", environment::mode::serial,
                      {switching_to("the serializing kernel kind", "cupti", "")}),
      recorder_preset("cupti-idle", "CUPTI attached, recording nothing", environment::mode::idle,
                      {}),
      recorder_preset("legacy", "a simulation of CUDA_PROFILE=1 in CUDA 2.1",
                      environment::mode::legacy,
                      {switching_to("waiting after each call, on one CPU", "cupti", "")},
                      /*is_simulation=*/true)};
}

}  // namespace cuperturb
