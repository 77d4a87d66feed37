// The causes in a single trace, and which of them it cannot show.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "analysis/measure/gpu_work.hpp"
#include "analysis/study/traces/trace.hpp"

namespace cuperturb {

struct TraceCauses {
  std::vector<Cause> causes;  ///< The costliest first, each from the process where it costs most.
  std::vector<std::string> remarks;
  GpuWork work;  ///< The bursts of the first process, without their GPU times.
};

/// `places` has one entry for each of the trace's processes.
TraceCauses find_causes(const Trace& trace, const std::deque<Places>& places);

}  // namespace cuperturb
