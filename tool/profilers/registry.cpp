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
  const auto named = behind_wrappers(words);
  const Preset* const preset = find_preset({named, words.end()});
  if (preset != nullptr && preset->resolve) {
    Profiler profiler = preset->resolve(ToolCommand({named, words.end()}));
    if (named != words.begin()) {
      require_executable(words.front(), "profiler");
      profiler.prefix.insert(profiler.prefix.begin(), words.begin(), named);
    }
    return profiler;
  }
  Profiler profiler{.name = {}, .prefix = words};
  if (preset != nullptr) {
    profiler.prefix[named - words.begin()] = locate_tool(*named).value_or(*named);
  }
  const std::string& program = profiler.prefix.front();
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
                          : !words.empty() && words.front() == preset.name &&
                                (words.size() == 1 || preset.takes_options)) {
      return &preset;
    }
  }
  return nullptr;
}

std::vector<std::string>::const_iterator behind_wrappers(const std::vector<std::string>& words) {
  const auto first = std::find_if_not(words.begin(), words.end(), is_assignment);
  for (auto word = first; word != words.end(); ++word) {
    const Preset* const preset = find_preset({word, words.end()});
    // Not the name of a file that another profiler writes.
    const bool is_program = preset != nullptr && preset->is_program && !is_assignment(*word) &&
                            (base_name(*word) == *word || find_executable(*word));
    if (is_program && (word == first || (word[-1] != "-o" && !word[-1].starts_with("--out")))) {
      return word;
    }
  }
  return first;
}

const Preset* preset_of(const Profiler& profiler) {
  if (profiler.does_nothing()) {
    return nullptr;
  }
  std::vector<std::string> words = split_shell_words(profiler.name);
  words.erase(std::ranges::find(words, command_placeholder), words.end());
  return find_preset({behind_wrappers(words), words.cend()});
}

Profiler resolve_profiler(const std::string& text) {
  const std::vector<std::string> words = split_shell_words(text);
  if (words.empty()) {
    throw InputError("the profiler is empty; '-p none' runs without one");
  }
  const auto command = std::ranges::find(words, command_placeholder);
  const auto mentions = std::ranges::count_if(
      words, [](auto& word) { return word.find(command_placeholder) != std::string::npos; });
  if (mentions > (command != words.end() ? 1 : 0)) {
    throw InputError(fmt::format("in the profiler '{}', {} must stand once, as a word of its own",
                                 text, command_placeholder));
  }
  const auto program = std::find_if_not(words.begin(), command, is_assignment);
  Profiler profiler = profiler_for({program, command});
  profiler.suffix.assign(command + mentions, words.end());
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
