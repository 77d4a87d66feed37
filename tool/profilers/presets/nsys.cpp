// Nsight Systems.
#include <fmt/core.h>

#include "cuperturb/error.hpp"
#include "tool/profilers/nsight.hpp"
#include "tool/profilers/preset.hpp"

namespace cuperturb {
namespace {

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
  using Trigger = ProfilerWindow::Trigger;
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

Profiler nsys_profiler(ToolCommand command) {
  locate_program(command);
  if (command.head.size() == 1) {
    command.head.emplace_back("profile");
  }
  if (command.head[1] != "profile") {
    return {.name = {}, .prefix = command.words()};
  }
  send_output_to_run(command, {"--output", "-o"}, "nsys");
  return {.name = {}, .prefix = command.words(), .window = nsys_window(command)};
}

Conditions nsys_conditions(const Preset::Case& given) {
  Conditions conditions = given_options(given.command);
  // What it does unasked acts on the host, and cannot reorder work on the GPU.
  if (given.finding == FindingKind::serialization || given.finding == FindingKind::overlap_loss) {
    return conditions;
  }
  if (!given.command.value_of({"--sample", "-s", "--cpuctxsw", "--cudabacktrace"})) {
    conditions.push_back(
        adding("CPU sampling, which is on by default", {"--sample=none", "--cpuctxsw=none"}));
  }
  if (!given.command.value_of({"--trace", "-t"})) {
    conditions.push_back(adding("tracing more than CUDA, which is the default", {"--trace=cuda"}));
  }
  return conditions;
}

}  // namespace

Presets nsys_presets() {
  return {{.name = "nsys",
           .help = "Nsight Systems; its own options may follow",
           .in_suite = Preset::InSuite::full,  // It adds seconds to every run.
           .is_program = true,
           .expands_percent = true,
           .resolve = nsys_profiler,
           .conditions = nsys_conditions}};
}

}  // namespace cuperturb
