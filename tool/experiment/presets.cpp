#include "tool/experiment/presets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "cuperturb/environment.hpp"
#include "tool/cli/shell_words.hpp"
#include "tool/machine/executable.hpp"
#include "tool/machine/installation.hpp"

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

bool is_assignment(const std::string& word) {
  const auto name_end = std::find_if(word.begin(), word.end(), [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '_';
  });
  return name_end != word.begin() && name_end != word.end() && *name_end == '=';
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

}  // namespace

Profiler resolve_profiler(const std::string& text) {
  const std::vector<std::string> words = split_shell_words(text);
  if (words.empty()) {
    throw InputError("the profiler is empty; '-p none' runs without one");
  }
  for (const Preset& preset : presets) {
    if (words.size() == 1 && words.front() == preset.name) {
      return from_preset(preset);
    }
  }
  const auto program = std::find_if_not(words.begin(), words.end(), is_assignment);
  if (program != words.end()) {
    require_profiler_program(*program,
                             words.size() == 1 && program->find('/') == std::string::npos);
  }
  return {.name = text, .prefix = {program, words.end()}, .variables = {words.begin(), program}};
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
