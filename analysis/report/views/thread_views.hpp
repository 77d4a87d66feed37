// What a run's threads were allowed, and where they stopped.
#pragma once

#include <string>
#include <vector>

#include "analysis/model/thread_masks.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

std::vector<AffinityRow> affinity_rows(const std::string& arm, const ThreadMasks& masks);

}  // namespace cuperturb
