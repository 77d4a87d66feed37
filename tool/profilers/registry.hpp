// From what the user writes after -p to a preset and a Profiler.
#pragma once

#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "tool/profilers/preset.hpp"

namespace cuperturb {

inline constexpr const char* default_profiler = "cupti";

/// In the order of --help.
const Presets& all_presets();

/// Null if `words`, which come after any NAME=VALUE, name none.
const Preset* find_preset(const std::vector<std::string>& words);
/// The word that names a known program, as in `env A=1 nsys` or `taskset -c 0 ncu`; or else the
/// first after any NAME=VALUE.
std::vector<std::string>::const_iterator behind_wrappers(const std::vector<std::string>& words);

/// Null also for one that does nothing, as on a rank that is not profiled.
const Preset* preset_of(const Profiler& profiler);

/// A preset, or a command prefix that may begin with NAME=VALUE words. Throws InputError if the
/// profiler could not be started.
Profiler resolve_profiler(const std::string& text);

/// The presets that such a suite runs unasked, if they can run here.
std::vector<std::string> suite_profilers(Preset::InSuite suite);

/// One line for each preset, for --help.
std::string describe_presets();

}  // namespace cuperturb
