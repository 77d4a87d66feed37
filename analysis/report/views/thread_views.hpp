// What a run's threads were allowed, and where they stopped.
#pragma once

#include <string>
#include <vector>

#include "analysis/measure/thread_masks.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

std::vector<AffinityRow> affinity_rows(const std::string& arm, const ThreadMasks& masks);

/// From each call that gave a thread this mask until its next mask, or the program's end.
std::vector<Window> times_with_mask(const Program& program, const CpuSet& mask);

/// From each call that never returned until `end`.
std::vector<Window> times_in_unfinished_calls(const Program& program, Nanoseconds end);

}  // namespace cuperturb
