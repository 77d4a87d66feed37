#include "tool/profilers/torch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cuperturb/environment.hpp"
#include "tool/machine/installation.hpp"

namespace cuperturb {

Profiler torch_profiler() {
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

void add_torch_profiler(Environment& variables, std::uint64_t launches) {
  // torch.profiler keeps every event in memory.
  constexpr std::uint64_t longest_window = 50'000;
  const std::uint64_t opens = std::max<std::uint64_t>(1, launches * 2 / 5);
  const std::uint64_t length = std::clamp<std::uint64_t>(launches / 5, 1, longest_window);
  variables.try_emplace("CUPERTURB_TORCH_WINDOW", fmt::format("{},{}", opens, opens + length));
  variables[environment::count_launches] = "1";
  std::string& path = variables["PYTHONPATH"];
  path = installation::torch_hook().string() + (path.empty() ? "" : ":" + path);
}

}  // namespace cuperturb
