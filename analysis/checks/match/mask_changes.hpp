// CPU masks that threads of one role have in one arm and never in the other.
#pragma once

#include <vector>

#include "analysis/model/sample.hpp"

namespace cuperturb {

struct MaskChange {
  const ThreadRole* role = nullptr;
  bool gained = false;  ///< Had only under the profiler; otherwise only without it.
  const CpuSet* mask = nullptr;
  const MaskUse* use = nullptr;
  const CpuSet* instead = nullptr;  ///< What those threads mostly have in the other arm.
  std::size_t hits = 0;             ///< Runs in which they have it.
};

/// The most telling first. Roles that exist in one arm alone are the profiler's own threads.
std::vector<MaskChange> find_mask_changes(const Arms& arms);

/// The mask that the threads of a role have for longest.
const CpuSet& usual_mask(const MaskUses& uses);

}  // namespace cuperturb
