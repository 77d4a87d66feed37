#pragma once

#include <vector>

#include "analysis/checks/comparison.hpp"

namespace cuperturb {

/// Start-up and steady state; or, for a profiler with a window, the times before, in and after it.
std::vector<Evidence> phase_times_of(const Comparison& comparison);

}  // namespace cuperturb
