// Results for each kernel and launch shape, stream, driver call and NVTX range.
#pragma once

#include <string>
#include <vector>

#include "analysis/checks/comparison.hpp"

namespace cuperturb {

inline constexpr std::size_t most_rows_in_a_scope = 200;
inline constexpr const char* call_metric = "call";
inline constexpr const char* gpu_metric = "on the GPU";

/// By scope, and within one the rows with the most time first.
std::vector<BreakdownRow> breakdown_of(const Comparison& comparison);
/// Of one trace, whose figures go under `profiled`.
std::vector<BreakdownRow> breakdown_of(const GpuWork& work);

/// For a long kernel that takes much of the GPU's time, if there is one.
std::vector<KernelQuestion> kernel_questions_in(const Totals& totals,
                                                const std::vector<std::string>& command);

}  // namespace cuperturb
