// The causes in a single trace, and which of them it cannot show.
#pragma once

#include <deque>
#include <vector>

#include "analysis/measure/profile.hpp"
#include "analysis/model/places.hpp"
#include "analysis/model/verdict.hpp"
#include "analysis/model/work.hpp"

namespace cuperturb {

struct TraceCauses {
  /// The costliest first, each from the process where it costs most.
  std::vector<PricedCause> causes;
  std::vector<Message> remarks;
  GpuWork work;  ///< The bursts of the first process, without their GPU times.
};

/// `places` has one entry for each of the profile's processes.
TraceCauses find_causes(const Profile& profile, const std::deque<Places>& places);

/// `launch-blocking` in a process whose launches block, and whose trace says how long calls and
/// kernels took but not when. Nothing can be replayed, so the cost is all the time that the host
/// waits for kernels.
PricedCause blocking_by_lengths(const Trace& trace, const Places& places);

}  // namespace cuperturb
