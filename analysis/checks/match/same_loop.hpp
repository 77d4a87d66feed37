// Finds one run's loop in another run.
#pragma once

#include <vector>

#include "analysis/model/work.hpp"

namespace cuperturb {

/// In the same stage, with steps about as large; of several, the one with the same kernels or as
/// many steps. Null if there is none.
const Steps* same_loop_in(const GpuWork& run, const Steps& loop);

/// The same for any loop of `own`, side loops included. Workers that run at once look alike and
/// start in any order, so they are paired by the rank of their step time, which invents no change.
const Steps* same_worker_in(const GpuWork& run, const Steps& loop, const GpuWork& own);

/// Whether another process of `own` has a loop that only its speed tells from this one.
bool has_unequal_twin(const Steps& loop, const GpuWork& own, double threshold);

/// Its `loops`, then its `side_loops`.
std::vector<const Steps*> loops_of_all_processes(const GpuWork& run);

}  // namespace cuperturb
