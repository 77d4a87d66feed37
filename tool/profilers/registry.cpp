#include "tool/profilers/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/measure/program.hpp"
#include "cuperturb/environment.hpp"
#include "tool/machine/executable.hpp"
#include "tool/machine/installation.hpp"
#include "tool/profilers/nsight.hpp"
#include "tool/profilers/prefix.hpp"
#include "tool/profilers/torch.hpp"
#include "tool/profilers/usual_folders.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb {
namespace {

struct Preset {
  const char* name;
  const char* description;
  const char* recorder_mode = "";
  const char* variable = nullptr;
  bool simulation = false;
};

constexpr std::array presets{
    Preset{"none", "no profiler: a check of the method itself"},
    Preset{"cupti", "CUPTI tracing concurrent kernels and copies", environment::mode::kernels},
    Preset{"cupti-api", "the same, with API calls", environment::mode::api},
    Preset{"cupti-serial", "CUPTI's serializing kernel kind", environment::mode::serial},
    Preset{"cupti-idle", "CUPTI attached, recording nothing", environment::mode::idle},
    Preset{"legacy", "a simulation of CUDA_PROFILE=1 in CUDA 2.1", environment::mode::legacy,
           nullptr, true},
    Preset{"launch-blocking", "CUDA_LAUNCH_BLOCKING=1", "", "CUDA_LAUNCH_BLOCKING=1"},
    Preset{"nsys", "Nsight Systems; its own options may follow"},
    Preset{"ncu", "Nsight Compute on the first 300 kernels; its own options may follow"},
    Preset{"torch", "torch.profiler, for the middle fifth of a script's launches"},
};

Profiler from_preset(const Preset& preset) {
  Profiler profiler{
      .name = preset.name, .recorder_mode = preset.recorder_mode, .simulation = preset.simulation};
  if (preset.variable != nullptr) {
    profiler.variables.emplace_back(preset.variable);
  }
  if (!profiler.recorder_mode.empty()) {
    installation::require_recorder();
  }
  return profiler;
}

void require_profiler_program(const std::string& name, bool may_be_a_mistyped_preset) {
  if (may_be_a_mistyped_preset && !find_executable(name)) {
    std::string names;
    for (const Preset& preset : presets) {
      names += fmt::format("{}{}", names.empty() ? "" : ", ", preset.name);
    }
    throw InputError(
        fmt::format("the profiler '{}' is not on the PATH, and is not a preset ({})", name, names));
  }
  require_executable(name, "profiler");
}

Profiler profiler_for(const std::vector<std::string>& words) {
  if (words.empty()) {
    return {};
  }
  const std::string program = base_name(words.front());
  if (program == "nsys") {
    return nsys_profiler(words);
  }
  if (program == "ncu") {
    return ncu_profiler(words);
  }
  if (words == std::vector<std::string>{"torch"}) {
    return torch_profiler();
  }
  for (const Preset& preset : presets) {
    if (words.size() == 1 && words.front() == preset.name) {
      return from_preset(preset);
    }
  }
  Profiler profiler{.name = {}, .prefix = words};
  profiler.prefix.front() = locate_tool(words.front()).value_or(words.front());
  require_profiler_program(profiler.prefix.front(), words.size() == 1 && program == words.front());
  return profiler;
}

}  // namespace

Profiler resolve_profiler(const std::string& text) {
  const std::vector<std::string> words = split_shell_words(text);
  if (words.empty()) {
    throw InputError("the profiler is empty; '-p none' runs without one");
  }
  const auto program = std::find_if_not(words.begin(), words.end(), is_assignment);
  Profiler profiler = profiler_for({program, words.end()});
  profiler.name = text;
  profiler.variables.insert(profiler.variables.end(), words.begin(), program);
  return profiler;
}

std::vector<std::string> profilers_present() {
  const bool has_recorder = std::filesystem::exists(installation::recorder());
  std::vector<std::string> names;
  for (const Preset& preset : presets) {
    const bool needs_recorder = *preset.recorder_mode != 0;
    if (!preset.simulation && (needs_recorder ? has_recorder : preset.variable != nullptr)) {
      names.emplace_back(preset.name);
    }
  }
  // ncu and torch cover too little of a shared process.
  if (locate_tool("nsys")) {
    names.emplace_back("nsys");
  }
  return names;
}

std::string describe_presets() {
  std::string text;
  for (const Preset& preset : presets) {
    text += fmt::format("\n  {:<17}{}", preset.name, preset.description);
  }
  return text;
}

}  // namespace cuperturb
