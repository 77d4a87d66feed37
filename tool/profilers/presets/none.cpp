// The control.
#include "tool/profilers/preset.hpp"

namespace cuperturb {

Presets none_presets() {
  return {{.name = "none",
           .help = "no profiler: a check of the method itself",
           .resolve = [](const ToolCommand&) { return Profiler{}; }}};
}

}  // namespace cuperturb
