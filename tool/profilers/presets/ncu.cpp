// Nsight Compute. It covers too little of a shared process to be in the suite.
#include <fmt/core.h>

#include <filesystem>
#include "analysis/model/lists.hpp"
#include "analysis/read/logs/text.hpp"
#include "cuperturb/error.hpp"
#include "tool/profilers/nsight.hpp"
#include "tool/profilers/preset.hpp"

namespace cuperturb {
namespace {

// Enough for a few steps of most programs.
constexpr int kernels_for_ncu = 300;

bool is_on(const ToolCommand& command, const char* name, bool by_default) {
  const std::string value = lower_case(command.value_of({name}).value_or(by_default ? "1" : "0"));
  return value == "1" || value == "yes" || value == "on" || value == "true";
}

/// It then counts only some launches, or counts them apart, so where it stops is unknown.
bool has_filter(const ToolCommand& command) {
  const bool has_config =
      command.value_of({"--config-file-path"}) || std::filesystem::exists("config.ncu-cfg");
  return command.value_of({"--kernel-name", "-k", "--kernel-id", "--nvtx-include", "--nvtx-exclude",
                           "--range-filter", "--native-include", "--native-exclude",
                           "--python-include", "--python-exclude", "--devices",
                           "--target-processes-filter"}) ||
         !is_on(command, "--profile-from-start", true) ||
         command.value_of({"--filter-mode"}).value_or("global") != "global" ||
         command.value_of({"--replay-mode"}).value_or("").ends_with("range") ||
         (has_config && is_on(command, "--config-file", true));
}

ProfilerWindow ncu_window(const ToolCommand& command) {
  const bool kills = is_on(command, "--kill", false);
  if (has_filter(command)) {
    return {.trigger = kills ? ProfilerWindow::Trigger::launches : ProfilerWindow::Trigger::none,
            .ends_program = kills};
  }
  return {.trigger = ProfilerWindow::Trigger::launches,
          .from = command.number_of({"--launch-skip", "-s"}).value_or(0) +
                  command.number_of({"--launch-skip-before-match"}).value_or(0),
          .length = command.number_of({"--launch-count", "-c"}),
          .ends_program = kills,
          .counts_nodes = command.value_of({"--graph-profiling"}) != "graph"};
}

/// With response files read in, and each option by itself and in full.
ToolCommand spelled_out(const ToolCommand& given) {
  ToolCommand::Words words;
  for (const std::string& word : given.words()) {
    append(words, word.starts_with('@') ? words_in_file(word.substr(1)) : ToolCommand::Words{word});
  }
  for (auto word = words.begin(); word != words.end(); ++word) {
    // The only short switch that another can be joined to, as in -fo.
    if (word->starts_with("-f") && word->size() > 2) {
      word = words.insert(word, "-f") + 1;
      word->erase(1, 1);
    }
  }
  ToolCommand command(words);
  command.spell_out({"--clock-control",
                     "--config-file",
                     "--config-file-path",
                     "--devices",
                     "--export",
                     "--filter-mode",
                     "--graph-profiling",
                     "--kernel-id",
                     "--kernel-name",
                     "--kill",
                     "--launch-count",
                     "--launch-skip",
                     "--launch-skip-before-match",
                     "--metrics",
                     "--mode",
                     "--native-exclude",
                     "--native-include",
                     "--nvtx",
                     "--nvtx-exclude",
                     "--nvtx-include",
                     "--profile-from-start",
                     "--python-exclude",
                     "--python-include",
                     "--range-filter",
                     "--replay-mode",
                     "--section",
                     "--set",
                     "--target-processes",
                     "--target-processes-filter"});
  return command;
}

void refuse_other_modes(const ToolCommand& command) {
  if (command.value_of({"--mode"}).value_or("launch-and-attach") != "launch-and-attach") {
    throw InputError(
        "with that --mode, ncu would wait for ever for another to attach; leave it out");
  }
  if (command.value_of({"--replay-mode"}).value_or("").starts_with("app") &&
      command.value_of({"--set", "--section", "--metrics"})) {
    throw InputError(
        "with that --replay-mode, ncu starts the program again for each pass, so that a run is no "
        "longer one run; use --replay-mode kernel, or leave out the metrics");
  }
}

Profiler ncu_profiler(const ToolCommand& given) {
  ToolCommand command = spelled_out(given);
  locate_program(command);
  refuse_other_modes(command);
  // Left to itself it locks the GPU's clocks, which other users of the card would feel.
  command.remove({"--clock-control"});
  command.options.push_back({"--clock-control", "none"});
  if (!command.value_of({"--launch-count", "-c"})) {
    command.options.push_back({"--launch-count", std::to_string(kernels_for_ncu)});
  }
  // Its default set replays each kernel nine times. One pass disturbs in the same ways.
  if (!command.value_of({"--set", "--section", "--metrics"})) {
    command.options.push_back({"--metrics", "gpu__time_duration.sum"});
  }
  send_output_to_run(command, {"--export", "-o"}, "ncu");
  return {.name = {}, .prefix = command.words(), .window = ncu_window(command)};
}

}  // namespace

Presets ncu_presets() {
  return {{.name = "ncu",
           .help = fmt::format("Nsight Compute on the first {} kernels; its own options may follow",
                               kernels_for_ncu),
           .is_program = true,
           .expands_percent = true,
           .resolve = ncu_profiler,
           .conditions = [](const Preset::Case& given) { return given_options(given.command); }}};
}

}  // namespace cuperturb
