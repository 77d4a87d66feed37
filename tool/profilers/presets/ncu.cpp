// Nsight Compute. It covers too little of a shared process to be in the suite.
#include <fmt/core.h>

#include "tool/profilers/nsight.hpp"
#include "tool/profilers/preset.hpp"

namespace cuperturb {
namespace {

// Enough for a few steps of most programs.
constexpr int kernels_for_ncu = 300;

ProfilerWindow ncu_window(const ToolCommand& command) {
  const auto count = command.number_of({"--launch-count", "-c"});
  const double skipped = command.number_of({"--launch-skip", "-s"}).value_or(0) +
                         command.number_of({"--launch-skip-before-match"}).value_or(0);
  // With a filter it counts only the kernels that match, so where it stops is unknown.
  const bool filters = command
                           .value_of({"--kernel-name", "-k", "--kernel-id", "--nvtx-include",
                                      "--nvtx-exclude", "--profile-from-start"})
                           .has_value();
  if (filters || (!count && skipped == 0)) {
    return {};
  }
  const std::string kill = command.value_of({"--kill"}).value_or("0");
  return {
      .trigger = ProfilerWindow::Trigger::launches,
      .from = skipped,
      .length = count,
      .ends_program = count && (kill == "1" || kill == "yes" || kill == "on" || kill == "true")};
}

Profiler ncu_profiler(ToolCommand command) {
  locate_program(command);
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
