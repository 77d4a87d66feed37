// Turns the tolls of single bursts into the program's causes, the costliest first.
#pragma once

#include <string>
#include <vector>

#include "analysis/checks/match/arms.hpp"

namespace cuperturb {

/// A cause must show in every reference run, and counts only as far as the baseline is slow too.
std::vector<Cause> causes_in(const Unprofiled& runs);

/// From one trace, which cannot tell the program's causes from the profiler's.
/// `profiler` is the preset that made it, or empty for the default.
std::vector<Cause> causes_in(const GpuWork& work, const std::vector<std::string>& command,
                             const std::string& profiler = "");

/// "cuperturb run -p nsys -- ./app"
std::string run_command_text(const std::vector<std::string>& command, const std::string& profiler);
/// What follows the advice on a cause that was seen in one trace.
std::string settling_advice(const std::vector<std::string>& command, const std::string& profiler);

}  // namespace cuperturb
