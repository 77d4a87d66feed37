// Where the time of one burst went, on the host and on the GPU. All figures are nanoseconds.
#pragma once

#include <optional>
#include <vector>

#include "analysis/model/work.hpp"

namespace cuperturb {

HostTimes host_times_of(const Burst& burst);

/// Absent if work that the burst submitted is missing from the GPU timeline. Some copies never
/// reach a GPU, so a copy counts as missing only where the timeline is known to have gaps. There a
/// graph counts as missing too: nothing says how many nodes it should have.
std::optional<GpuTimes> gpu_times_of(const Burst& burst, bool timeline_has_gaps);

/// One lane for each of the burst's first few streams; none if its work is too fine to draw.
std::vector<Lane> lanes_of(const Burst& burst);

}  // namespace cuperturb
