// From a verdict for each rank to one for the job.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/measure/run_digest.hpp"

namespace cuperturb {

/// Leaves open what was not found, if the rank has no result in some of its `runs`.
void allow_for_missing_runs(std::span<const Sample> runs, std::span<Finding> findings);

/// `by_rank` holds the same checks for each rank. What is found on any rank is found, and what is
/// open on any is open. Each result is that of its worst rank, and lists the others.
std::vector<Finding> combine_ranks(const std::vector<std::vector<Finding>>& by_rank,
                                   const Ranks& ranks);

/// One finding of each kind for one profiler.
std::vector<Finding> detect_across_ranks(const Experiment& experiment, std::span<const Sample> runs,
                                         std::size_t profiler);

/// "0,2-3"
std::string rank_list_text(const std::set<int>& ranks);
/// "Rank 2", "Ranks 0,2-3"
std::string ranks_label(const std::set<int>& ranks);

}  // namespace cuperturb
