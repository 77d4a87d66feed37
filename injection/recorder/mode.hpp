// What each of the recorder's modes asks of CUPTI.
#pragma once

#include <cupti.h>

#include <string_view>
#include <vector>

namespace cuperturb::recorder {

struct Mode {
  std::string_view name;
  std::vector<CUpti_ActivityKind> activities;
  bool simulates_legacy_profiler = false;
};

/// Throws if the environment names a mode that does not exist.
Mode mode_from_environment();

}  // namespace cuperturb::recorder
