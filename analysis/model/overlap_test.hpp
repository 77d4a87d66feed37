// What follows from the totals that the CUDA SDK's simpleStreams prints.
#pragma once

#include <algorithm>

#include "analysis/model/imported_trace.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {

inline bool lie_close(double one, double other) {
  return std::max(one, other) <= (1 + thresholds.same_totals) * std::min(one, other);
}

/// Today's sample times its kernel once, on a first launch, which can take far too long.
inline bool adds_up(const OverlapTest& test) {
  return lie_close(test.copy_ns + test.kernel_ns, test.in_turn_ns);
}

/// The part of the shorter of copying and computing that streams hid.
inline double overlap_share_of(const OverlapTest& test) {
  return std::clamp((test.in_turn_ns - test.streamed_ns) / std::min(test.copy_ns, test.kernel_ns),
                    0.0, 1.0);
}

}  // namespace cuperturb
