#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace cuperturb::workloads {

/// The indices at which `times` steps up: that point and the next are over 3% above both points
/// before. One stray point therefore makes no step, except at the very end.
std::vector<std::size_t> find_steps(std::span<const double> times);

}  // namespace cuperturb::workloads
