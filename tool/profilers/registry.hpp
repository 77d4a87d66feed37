#pragma once

#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

inline constexpr const char* default_profiler = "cupti";

/// A preset, or a command prefix that may begin with NAME=VALUE words. Throws InputError if the
/// profiler could not be started.
Profiler resolve_profiler(const std::string& text);

/// The presets that stand for a real profiler or setting and can run here.
std::vector<std::string> profilers_present();

/// One line for each preset, for --help.
std::string describe_presets();

}  // namespace cuperturb
