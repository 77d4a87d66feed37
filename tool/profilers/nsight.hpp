// Nsight Systems and Nsight Compute: where their output goes, and when they collect.
#pragma once

#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

/// `words` begin with the program. These throw InputError.
Profiler nsys_profiler(const std::vector<std::string>& words);
Profiler ncu_profiler(const std::vector<std::string>& words);

}  // namespace cuperturb
