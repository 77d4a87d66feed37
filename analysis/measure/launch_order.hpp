// The witness and the recorder share no ids, so their records are matched by their order.
#pragma once

#include "analysis/model/trace.hpp"

namespace cuperturb {

/// Correlation ids rise in the order of the calls, so the k-th launch made the k-th id; that holds
/// whatever the two clocks say. Where the counts differ, the work is left without its calls; but if
/// the timeline `may_end_early`, the bursts that it holds whole are linked.
Trace link_by_order(const Timeline& witnessed, const Timeline& recorded,
                    bool may_end_early = false);

}  // namespace cuperturb
