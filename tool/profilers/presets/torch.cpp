// torch.profiler, turned on in an unmodified script by torch_hook/sitecustomize.py. It covers too
// little of a shared process to be in the suite.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include "analysis/model/lists.hpp"
#include "analysis/read/regex.hpp"
#include "cuperturb/environment.hpp"
#include "cuperturb/error.hpp"
#include "tool/machine/installation.hpp"
#include "tool/profilers/preset.hpp"

namespace cuperturb {
namespace {

std::vector<std::string> options_in(const ToolCommand& command) {
  std::vector<std::string> words = command.words();
  words.erase(words.begin());
  return words;
}

/// A mistake would otherwise show only in the profiled run, minutes later.
std::vector<std::string> variables_for(const std::vector<std::string>& options) {
  static const Regex known(
      "^((record_shapes|profile_memory|with_stack|with_flops|with_modules)=(True|False)|"
      "activities=(CPU|CUDA)(,(CPU|CUDA))?)$");
  for (const std::string& option : options) {
    if (!known.is_in(option)) {
      throw InputError(fmt::format(
          "the torch preset does not know '{}'. It takes activities=CPU,CUDA or one of those, and "
          "True or False for record_shapes, profile_memory, with_stack, with_flops and "
          "with_modules, as in with_stack=True",
          option));
    }
  }
  return options.empty()
             ? options
             : std::vector{fmt::format("CUPERTURB_TORCH_OPTIONS={}", fmt::join(options, " "))};
}

Profiler torch_profiler(const ToolCommand& command) {
  const std::filesystem::path hook = installation::torch_hook();
  if (!std::filesystem::exists(hook)) {
    throw InputError(hook.string() +
                     " is missing; move the whole install tree, not the program alone");
  }
  if (hook.native().find(':') != std::string::npos) {
    throw InputError(
        fmt::format("PYTHONPATH cannot hold {}, which has a colon; move cuperturb", hook.string()));
  }
  return {.name = {},
          .variables = variables_for(options_in(command)),
          .window = {.trigger = ProfilerWindow::Trigger::announced}};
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
  const std::vector<std::string> options = options_in(given.command);
  Conditions conditions =
      with_losses(transformed(options, [](auto& option) { return leaving_out({option}); }),
                  {{"record_shapes=True", "the shapes of operators' inputs"},
                   {"profile_memory=True", "tensors' allocations"},
                   {"with_stack=True", "Python's stacks"},
                   {"with_flops=True", "operators' counts of operations"},
                   {"with_modules=True", "the hierarchy of modules"}});
  if (given.finding == FindingKind::residual) {
    if (std::ranges::count(given.variables, teardown) == 0) {
      conditions.push_back(
          {"CUPTI staying attached", fmt::format("with {}", teardown),
           [](Setup& setup) { setup.profiler.insert(setup.profiler.begin(), teardown); }});
    }
  } else if (std::ranges::none_of(options,
                                  [](auto& each) { return each.starts_with("activities="); })) {
    conditions.push_back(
        adding("recording operators", {"activities=CUDA"}, "operators, and all else on the CPU"));
  }
  return conditions;
}

}  // namespace

Presets torch_presets() {
  return {{.name = "torch",
           .help = "torch.profiler, for the middle fifth of the launches: 'torch with_stack=True'",
           .takes_options = true,
           .version_file = "profiler-version",
           .resolve = torch_profiler,
           .set_variables = turn_torch_hook_on,
           .conditions = torch_conditions}};
}

}  // namespace cuperturb
