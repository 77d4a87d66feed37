// torch.profiler, turned on in an unmodified script by torch_hook/sitecustomize.py. It covers too
// little of a shared process to be in the suite.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cuperturb/environment.hpp"
#include "cuperturb/error.hpp"
#include "tool/machine/installation.hpp"
#include "tool/profilers/preset.hpp"

namespace cuperturb {
namespace {

Profiler torch_profiler(const ToolCommand&) {
  const std::filesystem::path hook = installation::torch_hook();
  if (!std::filesystem::exists(hook)) {
    throw InputError(hook.string() +
                     " is missing; move the whole install tree, not the program alone");
  }
  if (hook.native().find(':') != std::string::npos) {
    throw InputError(
        fmt::format("PYTHONPATH cannot hold {}, which has a colon; move cuperturb", hook.string()));
  }
  return {.name = {}, .window = {.trigger = ProfilerWindow::Trigger::announced}};
}

void turn_torch_hook_on(Environment& variables, std::uint64_t launches) {
  // torch.profiler keeps every event in memory.
  constexpr std::uint64_t longest_window = 50'000;
  const std::uint64_t opens = std::max<std::uint64_t>(1, launches * 2 / 5);
  const std::uint64_t length = std::clamp<std::uint64_t>(launches / 5, 1, longest_window);
  variables.try_emplace("CUPERTURB_TORCH_WINDOW", fmt::format("{},{}", opens, opens + length));
  variables[environment::count_launches] = "1";
  std::string& path = variables["PYTHONPATH"];
  path = installation::torch_hook().string() + (path.empty() ? "" : ":" + path);
}

Conditions torch_conditions(const Preset::Case& given) {
  static constexpr const char* teardown = "TEARDOWN_CUPTI=1";
  if (given.finding != FindingKind::residual ||
      std::count(given.variables.begin(), given.variables.end(), teardown) > 0) {
    return {};
  }
  return {{"CUPTI staying attached", fmt::format("with {}", teardown),
           [](Setup& setup) { setup.profiler.insert(setup.profiler.end() - 1, teardown); }}};
}

}  // namespace

Presets torch_presets() {
  return {{.name = "torch",
           .help = "torch.profiler, for the middle fifth of a script's launches",
           .version_file = "profiler-version",
           .resolve = torch_profiler,
           .set_variables = turn_torch_hook_on,
           .conditions = torch_conditions}};
}

}  // namespace cuperturb
