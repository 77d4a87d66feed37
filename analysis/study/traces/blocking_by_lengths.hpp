// `launch-blocking` in a trace that says how long calls and kernels took, but not when.
#pragma once

#include "analysis/measure/places.hpp"
#include "analysis/study/traces/trace.hpp"

namespace cuperturb {

/// For a process whose launches block. Nothing can be replayed, so the cost is all the time that
/// the host waits for kernels.
Cause blocking_by_lengths(const Trace& trace, const LinkedTimeline& process, const Places& places);

}  // namespace cuperturb
