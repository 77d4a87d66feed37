// Brings timelines down to a size that a page can hold.
#pragma once

#include <cstddef>

#include "cuperturb/views.hpp"

namespace cuperturb {

inline constexpr std::size_t overview_slices = 20'000;
inline constexpr std::size_t overview_tracks = 48;

/// Leaves each timeline about `most_slices`, by joining short neighbours. Half of them go to the
/// beginnings of the moments, which stay as they are. It may be applied again, with fewer.
void reduce_to_overview(WorkloadViews& views, std::size_t most_slices = overview_slices);

}  // namespace cuperturb
