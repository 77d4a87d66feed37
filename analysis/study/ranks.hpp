// From a verdict for each rank to one for the job. What is found on any rank is found, and what is
// open on any is open. Each result is that of its worst rank, and lists the others.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/model/sample.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

std::vector<Verdict> judge_ranks(const Experiment& experiment, std::span<const Sample> runs,
                                 std::size_t profiler);

/// On all ranks together, or in full on `only_rank`. Throws InputError if there is no such rank.
Study study_ranks(const Experiment& experiment, std::span<const Sample> runs,
                  std::optional<int> only_rank);

}  // namespace cuperturb
