#pragma once

#include <string>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

inline constexpr const char* default_profiler = "cupti";

/// A preset, or a command prefix that may begin with NAME=VALUE words. Throws InputError if the
/// profiler could not be started.
Profiler resolve_profiler(const std::string& text);

/// One line for each preset, for --help.
std::string describe_presets();

}  // namespace cuperturb
