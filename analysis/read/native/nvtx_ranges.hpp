#pragma once

#include <cstdint>
#include <vector>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// One NVTX call, as the witness saw it.
struct NvtxEvent {
  Nanoseconds time = 0;
  std::uint64_t domain = 0;
  std::uint64_t range = 0;
  std::uint32_t thread = 0;
  NameId name = 0;
  format::NvtxAction action = format::NvtxAction::mark;
};

/// Pairs each pop with its push and each end with its start. `events` are sorted by time. A range
/// that was never closed lasts until `last_moment`, and a mark is a range of no length.
std::vector<NamedSpan> pair_nvtx_events(const std::vector<NvtxEvent>& events,
                                        Nanoseconds last_moment);

}  // namespace cuperturb
