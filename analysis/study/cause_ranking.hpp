// Turns the costs in single bursts into the program's causes, the costliest first.
#pragma once

#include <vector>

#include "analysis/model/verdict.hpp"
#include "analysis/study/arms.hpp"

namespace cuperturb {

/// A cause must show in every reference run, and counts only as far as the baseline is slow too.
std::vector<PricedCause> causes_in(const Unprofiled& runs);

/// From one trace, which cannot tell the program's causes from the profiler's.
std::vector<PricedCause> causes_in(const GpuWork& work);

}  // namespace cuperturb
