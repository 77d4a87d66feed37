#pragma once

#include <cstdint>
#include <vector>

#include "analysis/measure/bursts.hpp"

namespace cuperturb {

/// How many kernel launches each instrument saw in one process.
struct LaunchCounts {
  std::uint64_t witnessed = 0;
  std::uint64_t recorded = 0;
};

CallKind call_behind(const Operation& operation);

/// Ties the GPU work in `gpu` to the submits that caused it. Correlation ids rise in the order of
/// the calls, so the k-th launch made the k-th id; that holds whatever the two clocks say. Where
/// the counts differ, work goes by its time into its burst's `unlinked`; but if the timeline
/// `may_end_early`, the bursts that it holds whole are linked first.
LaunchCounts link_operations(std::vector<Burst>& bursts, const Timeline& gpu,
                             bool may_end_early = false);

}  // namespace cuperturb
