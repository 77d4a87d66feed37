// When an experiment examines its data, and when a profiler needs no more rounds.
#pragma once

#include <span>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/model/verdict.hpp"
#include "analysis/stats/paired_rounds.hpp"

namespace cuperturb {

/// The rounds after which the experiment may stop, ascending. The last is the most it runs.
std::vector<int> planned_looks(const Experiment& experiment);

DecisionRule rule_for(const Experiment& experiment);

/// Whether the profiler with these verdicts drops out after `round`.
[[nodiscard]] bool is_settled(std::span<const Verdict> verdicts, int round,
                              const Experiment& experiment);

}  // namespace cuperturb
