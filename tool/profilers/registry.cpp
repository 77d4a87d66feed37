#include "tool/profilers/registry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/model/lists.hpp"
#include "analysis/model/symbols.hpp"
#include "cuperturb/error.hpp"
#include "tool/machine/executable.hpp"
#include "tool/profilers/usual_folders.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb {
namespace {

void require_profiler_program(const std::string& name, bool may_be_a_mistyped_preset) {
  if (may_be_a_mistyped_preset && !find_executable(name)) {
    std::vector<std::string> names;
    for (const Preset& preset : all_presets()) {
      if (!preset.help.empty()) {
        names.push_back(preset.name);
      }
    }
    throw InputError(fmt::format("the profiler '{}' is not on the PATH, and is not a preset ({})",
                                 name, fmt::join(names, ", ")));
  }
  require_executable(name, "profiler");
}

Profiler profiler_for(const std::vector<std::string>& words) {
  if (words.empty()) {
    return {};
  }
  const Preset* const preset = find_preset(words);
  if (preset != nullptr && preset->resolve) {
    return preset->resolve(ToolCommand(words));
  }
  Profiler profiler{.name = {}, .prefix = words};
  std::string& program = profiler.prefix.front();
  if (preset != nullptr) {
    program = locate_tool(program).value_or(program);
  }
  require_profiler_program(program, words.size() == 1 && base_name(program) == program);
  return profiler;
}

bool can_run_here(const Preset& preset) {
  try {
    profiler_for({preset.name});
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

// Declares and calls the function of presets/FILE.cpp, so that a preset needs no header.
#define CUPERTURB_ADD_PRESETS(file) \
  extern Presets file##_presets();  \
  append(presets, file##_presets())

const Presets& all_presets() {
  static const Presets all = [] {
    Presets presets;
    CUPERTURB_ADD_PRESETS(none);
    CUPERTURB_ADD_PRESETS(recorder);
    CUPERTURB_ADD_PRESETS(launch_blocking);
    CUPERTURB_ADD_PRESETS(nsys);
    CUPERTURB_ADD_PRESETS(ncu);
    CUPERTURB_ADD_PRESETS(torch);
    CUPERTURB_ADD_PRESETS(compute_sanitizer);
    return presets;
  }();
  return all;
}

const Preset* find_preset(const std::vector<std::string>& words) {
  for (const Preset& preset : all_presets()) {
    if (preset.is_program ? !words.empty() && base_name(words.front()) == preset.name
                          : words.size() == 1 && words.front() == preset.name) {
      return &preset;
    }
  }
  return nullptr;
}

const Preset* preset_of(const Profiler& profiler) {
  if (profiler.does_nothing()) {
    return nullptr;
  }
  const std::vector<std::string> words = split_shell_words(profiler.name);
  return find_preset({std::find_if_not(words.begin(), words.end(), is_assignment), words.end()});
}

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

std::vector<std::string> suite_profilers(Preset::InSuite suite) {
  std::vector<std::string> names;
  for (const Preset& preset : all_presets()) {
    if (preset.in_suite <= suite && can_run_here(preset)) {
      names.push_back(preset.name);
    }
  }
  return names;
}

std::string describe_presets() {
  std::string text;
  for (const Preset& preset : all_presets()) {
    if (!preset.help.empty()) {
      text += fmt::format("\n  {:<17}{}", preset.name, preset.help);
    }
  }
  return text;
}

}  // namespace cuperturb
