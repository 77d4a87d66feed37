// Compute Sanitizer is a prefix like any other, but is found off the PATH and asked its version.
#include "tool/profilers/preset.hpp"

namespace cuperturb {

Presets compute_sanitizer_presets() {
  return {{.name = "compute-sanitizer", .is_program = true}};
}

}  // namespace cuperturb
