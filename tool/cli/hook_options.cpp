#include "tool/cli/hook_options.hpp"

#include <fmt/core.h>

#include <limits>
#include "tool/supervise/ready_watch.hpp"
#include "tool/supervise/spawn.hpp"

namespace cuperturb {
namespace {

std::string text_unless_blank(const CommandLine& line, const char* name, const char* what) {
  const auto text = line.text(name);
  if (text && text->find_first_not_of(" \t\n") == std::string::npos) {
    throw InputError(fmt::format("--{} needs {}", name, what));
  }
  return text.value_or("");
}

}  // namespace

std::vector<Option> hook_options() {
  return {
      {"prepare", "CMD", "a shell command to run before each run, untimed"},
      {"input", "FILE", "the standard input of every run"},
      {"stop-after", "S", "end the program gently S seconds after its start, or after it is ready"},
      {"steps", "N", "end the program gently once N of its steps have settled"},
      {"ready", "REGEX", "start the clock when the program prints a line that matches"},
      {"load", "CMD", "a shell command that drives the ready program, which is then stopped"},
      {"grace", "S", "how long a stopped program may take before the next signal (10)"}};
}

Hooks requested_hooks(const CommandLine& line) {
  Hooks hooks{text_unless_blank(line, "prepare", "a command"),
              text_unless_blank(line, "input", "a file"), line.positive_number("stop-after"),
              text_unless_blank(line, "ready", "a regular expression"),
              text_unless_blank(line, "load", "a command")};
  hooks.grace_seconds = line.positive_number("grace").value_or(hooks.grace_seconds);
  if (const auto steps = line.whole_number("steps", 1, std::numeric_limits<int>::max())) {
    hooks.steps = static_cast<int>(*steps);
  }
  // The --prepare command may be what creates it.
  if (!hooks.input.empty() && hooks.prepare.empty()) {
    require_input_file(hooks.input);
  }
  if (!hooks.ready.empty()) {
    const ReadyWatch checks_the_pattern(hooks.ready);
  }
  if (!hooks.load.empty() && hooks.ready.empty()) {
    throw InputError("--load needs --ready, to know when the program can be driven");
  }
  if (hooks.steps && hooks.stop_after_seconds) {
    throw InputError("--steps and --stop-after each say when the program stops; give only one");
  }
  if (!hooks.load.empty() && hooks.steps) {
    throw InputError("--load and --steps each say when the program stops; give only one");
  }
  if (!hooks.load.empty() && hooks.stop_after_seconds) {
    throw InputError("--load and --stop-after each say when the program stops; give only one");
  }
  const auto timeout = line.positive_number("timeout");
  if (timeout && hooks.stop_after_seconds >= timeout) {
    throw InputError("--timeout must be longer than --stop-after, and leave time to start and end");
  }
  return hooks;
}

}  // namespace cuperturb
