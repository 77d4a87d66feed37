// The steps as a report gives them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/checks/comparison.hpp"
#include "analysis/model/verdict.hpp"

namespace cuperturb {

/// Absent without a loop that both arms have.
std::optional<StepSummary> step_summary_of(const Comparison& comparison,
                                           std::span<const Verdict> verdicts);

/// Of one trace. The values are under `profiled`.
std::vector<Evidence> step_figures_of(const GpuWork& work);

}  // namespace cuperturb
