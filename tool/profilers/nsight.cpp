#include "tool/profilers/nsight.hpp"

#include <fmt/core.h>

#include "tool/machine/executable.hpp"
#include "tool/profilers/prefix.hpp"
#include "tool/profilers/usual_folders.hpp"

namespace cuperturb {
namespace {

using Trigger = ProfilerWindow::Trigger;

// Enough for a few steps of most programs.
constexpr int kernels_for_ncu = 300;

ToolCommand located(const std::vector<std::string>& words) {
  ToolCommand command(words);
  std::string& program = command.head.front();
  if (program.find('/') != std::string::npos) {
    require_executable(program, "profiler");
  } else if (const auto path = locate_tool(program)) {
    program = *path;
  } else {
    throw InputError(fmt::format(
        "the profiler '{}' is not on the PATH or in its usual install folders; give its full path",
        program));
  }
  return command;
}

/// Every run would write the same file otherwise.
void send_output_to_run(ToolCommand& command, ToolCommand::Names names, const char* file) {
  command.remove(names);
  command.options.push_back(
      {std::string(*names.begin()), fmt::format("{}/{}", run_placeholder, file)});
}

/// With these a run would pass for profiled when it is not, or its end for a crash.
void refuse_unknown_windows(const ToolCommand& command) {
  const std::string capture = command.value_of({"--capture-range", "-c"}).value_or("none");
  const std::string kill = command.value_of({"--kill"}).value_or("none");
  if (capture == "hotkey" ||
      command.value_of({"--start-later", "-Y"}).value_or("false") != "false") {
    throw InputError(
        "nothing would start nsys's collection with --start-later or a hotkey; use --delay or "
        "another --capture-range");
  }
  if (capture != "none" && command.number_of({"--duration", "-d"}) > 0) {
    throw InputError(
        "give nsys either --capture-range or --duration, so that it is known when it stops");
  }
  if (kill != "none" && kill != "sigterm" && kill != "sigkill" && kill != "2" && kill != "9" &&
      kill != "15") {
    throw InputError(fmt::format(
        "nsys's --kill={} cannot be told from a crash; use sigterm, sigkill or none", kill));
  }
}

ProfilerWindow nsys_window(const ToolCommand& command) {
  refuse_unknown_windows(command);
  const bool kills = command.value_of({"--kill"}) != "none";
  const std::string capture = command.value_of({"--capture-range", "-c"}).value_or("none");
  if (capture == "cudaProfilerApi" || capture == "nvtx") {
    const std::string end = command.value_of({"--capture-range-end"}).value_or("stop-shutdown");
    const std::string range = command.value_of({"--nvtx-capture", "-p"}).value_or("");
    return {.trigger = capture == "nvtx" ? Trigger::range : Trigger::profiler_api,
            .range = range.substr(0, range.rfind('@')),
            .closes = end != "none",
            .repeats = end.starts_with("repeat"),
            .ends_program = kills && end.find("shutdown") != std::string::npos};
  }
  const double delay = command.number_of({"--delay", "-y"}).value_or(0);
  const double duration = command.number_of({"--duration", "-d"}).value_or(0);
  if (delay == 0 && duration == 0) {
    return {};
  }
  return {.trigger = Trigger::seconds,
          .from = delay,
          .length = duration > 0 ? std::optional(duration) : std::nullopt,
          .ends_program = kills && duration > 0};
}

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
      .trigger = Trigger::launches,
      .from = skipped,
      .length = count,
      .ends_program = count && (kill == "1" || kill == "yes" || kill == "on" || kill == "true")};
}

}  // namespace

Profiler nsys_profiler(const std::vector<std::string>& words) {
  ToolCommand command = located(words);
  if (command.head.size() == 1) {
    command.head.emplace_back("profile");
  }
  if (command.head[1] != "profile") {
    return {.name = {}, .prefix = command.words()};
  }
  send_output_to_run(command, {"--output", "-o"}, "nsys");
  return {.name = {}, .prefix = command.words(), .window = nsys_window(command)};
}

Profiler ncu_profiler(const std::vector<std::string>& words) {
  ToolCommand command = located(words);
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

}  // namespace cuperturb
