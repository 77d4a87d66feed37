#include "tool/experiment/explain/conditions.hpp"

#include <algorithm>
#include <cstdlib>

#include "analysis/model/lists.hpp"
#include "tool/profilers/registry.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb {
namespace {

/// A program may set the variable itself, so it is tried even where the environment lacks it.
Condition cuda_setting(const std::string& variable, const std::string& remedy,
                       const std::string& otherwise) {
  const char* const value = std::getenv(variable.c_str());
  const std::string assignment = variable + "=" + remedy;
  return {value != nullptr ? variable + "=" + value : otherwise, "with " + assignment,
          [assignment](Setup& setup) { setup.variables.push_back(assignment); }};
}

Conditions cuda_conditions(FindingKind kind) {
  Conditions conditions;
  if (kind == FindingKind::serialization || kind == FindingKind::overlap_loss ||
      kind == FindingKind::hang) {
    conditions.push_back(
        cuda_setting("CUDA_DEVICE_MAX_CONNECTIONS", "32", "CUDA_DEVICE_MAX_CONNECTIONS below 32"));
  }
  if (kind == FindingKind::hang) {
    conditions.push_back(cuda_setting("CUDA_MODULE_LOADING", "EAGER", "lazy loading"));
  }
  return conditions;
}

}  // namespace

Conditions conditions_for(const Setup& setup, FindingKind kind) {
  const std::vector<std::string> words(setup.profiler.begin(),
                                       std::ranges::find(setup.profiler, command_placeholder));
  const auto program =
      std::max(behind_wrappers(words),
               std::find_if_not(words.begin(), words.end(), [](const std::string& word) {
                 return is_assignment(word) || word == "env";
               }));
  const std::vector<std::string> command(program, words.end());
  Conditions conditions;
  if (const Preset* preset = find_preset(command); preset != nullptr && preset->conditions) {
    conditions = preset->conditions({kind, ToolCommand(command), {words.begin(), program}});
  }
  for (auto word = words.begin(); word != program; ++word) {
    if (is_assignment(*word)) {
      conditions.push_back(leaving_out({*word}));
    }
  }
  append(conditions, cuda_conditions(kind));
  return conditions;
}

}  // namespace cuperturb
