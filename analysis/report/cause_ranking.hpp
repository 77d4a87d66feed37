// Turns the tolls of single bursts into the program's causes, the costliest first.
#pragma once

#include <string>
#include <vector>

#include "analysis/compare/arms.hpp"

namespace cuperturb {

/// A cause must show in every reference run, and counts only as far as the baseline is slow too.
std::vector<Cause> causes_in(const Unprofiled& runs);

/// From one trace, which cannot tell the program's causes from the profiler's.
std::vector<Cause> causes_in(const GpuWork& work, const std::vector<std::string>& command);

}  // namespace cuperturb
