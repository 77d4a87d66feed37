// What `launch-overhead` and `starvation` share: the extra time spent submitting.
#pragma once

#include <optional>

#include "analysis/checks/verdicts.hpp"

namespace cuperturb {

/// Bursts that repeat a launch, and whose calls do not wait for their work.
Bursts bursts_with_launch_cost(const Comparison& comparison);

/// The verdict if there are no such bursts.
Verdict without_launch_cost(const Comparison& comparison);

/// Where the GPU sets the pace, slower launches only shorten the host's wait for a free slot in
/// the queue. So they count no further than submitting really grew.
double extra_launch_time(const BurstRound& round);

Decision decide_on_launches(const Comparison& comparison, const Bursts& bursts);

Evidence cost_per_launch(const Comparison& comparison, const Bursts& bursts);

}  // namespace cuperturb
