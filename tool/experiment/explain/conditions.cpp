#include "tool/experiment/explain/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "analysis/measure/program.hpp"
#include "analysis/model/append.hpp"
#include "analysis/report/wording.hpp"
#include "tool/profilers/prefix.hpp"

namespace cuperturb {
namespace {

using Words = std::vector<std::string>;
using Conditions = std::vector<Condition>;

Condition leaving_out(const Words& words) {
  const std::string text = command_text(words);
  return {text, "without " + text, [words](Setup& setup) {
            const auto first = std::search(setup.profiler.begin(), setup.profiler.end(),
                                           words.begin(), words.end());
            setup.profiler.erase(first,
                                 first + std::min(std::ssize(words), setup.profiler.end() - first));
          }};
}

Condition adding(const std::string& name, const Words& words) {
  return {name, "with " + command_text(words),
          [words](Setup& setup) { append(setup.profiler, words); }};
}

/// Options are left out only for tools whose options are known to be safe to leave out.
Conditions given_options(const ToolCommand& command) {
  Conditions conditions;
  for (const Words& option : command.options) {
    if (!value_if_named(
            option, {"--output", "--export", "-o", "--force-overwrite", "-f", "--clock-control"})) {
      conditions.push_back(leaving_out(option));
    }
  }
  return conditions;
}

Conditions nsys_conditions(const ToolCommand& command, FindingKind kind) {
  Conditions conditions = given_options(command);
  // What it does unasked acts on the host, and cannot reorder work on the GPU.
  if (kind == FindingKind::serialization || kind == FindingKind::overlap_loss) {
    return conditions;
  }
  if (!command.value_of({"--sample", "-s", "--cpuctxsw", "--cudabacktrace"})) {
    conditions.push_back(
        adding("CPU sampling, which is on by default", {"--sample=none", "--cpuctxsw=none"}));
  }
  if (!command.value_of({"--trace", "-t"})) {
    conditions.push_back(adding("tracing more than CUDA, which is the default", {"--trace=cuda"}));
  }
  return conditions;
}

Conditions recorder_conditions(const std::string& preset) {
  const char* const name = preset == "cupti-serial" ? "the serializing kernel kind"
                           : preset == "cupti-api"  ? "tracing API calls"
                           : preset == "legacy"     ? "waiting after each call, on one CPU"
                                                    : nullptr;
  const auto becomes = [](const char* lighter) {
    return [lighter](Setup& setup) { setup.profiler.back() = lighter; };
  };
  if (name != nullptr) {
    return {{name, "as cupti", becomes("cupti")}};
  }
  if (preset == "cupti") {
    return {{"tracing kernels and copies", "as cupti-idle", becomes("cupti-idle")}};
  }
  if (preset == "launch-blocking") {
    return {{"CUDA_LAUNCH_BLOCKING=1", "as none", becomes("none")}};
  }
  return {};
}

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

std::vector<Condition> conditions_for(const Setup& setup, FindingKind kind) {
  const Words& words = setup.profiler;
  const auto program = std::find_if_not(words.begin(), words.end(), [](const std::string& word) {
    return is_assignment(word) || word == "env";
  });
  const std::string name = program == words.end() ? "" : base_name(*program);
  Conditions conditions;
  if (name == "nsys") {
    conditions = nsys_conditions(ToolCommand({program, words.end()}), kind);
  } else if (name == "ncu") {
    conditions = given_options(ToolCommand({program, words.end()}));
  } else if (name == "torch" && kind == FindingKind::residual &&
             std::count(words.begin(), program, "TEARDOWN_CUPTI=1") == 0) {
    conditions.push_back({"CUPTI staying attached", "with TEARDOWN_CUPTI=1", [](Setup& changed) {
                            changed.profiler.insert(changed.profiler.end() - 1, "TEARDOWN_CUPTI=1");
                          }});
  } else if (words.end() - program == 1) {
    conditions = recorder_conditions(*program);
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
