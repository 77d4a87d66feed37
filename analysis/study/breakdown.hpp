// Results for each kernel and launch shape, stream, driver call and NVTX range.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/checks/comparison.hpp"
#include "analysis/model/verdict.hpp"

namespace cuperturb {

inline constexpr std::size_t most_rows_in_a_scope = 200;
inline constexpr const char* call_metric = "call";
inline constexpr const char* gpu_metric = "on the GPU";

/// Unless no round has both values.
void add_measurement(std::vector<Evidence>& measurements, const Comparison& comparison,
                     std::span<const Paired> values, const char* metric, const char* unit = "ns",
                     const char* source = "witness");

/// By scope, and within one the rows with the most time first.
std::vector<BreakdownRow> breakdown_of(const Comparison& comparison);
/// Of one trace, whose figures go under `profiled`.
std::vector<BreakdownRow> breakdown_of(const GpuWork& work);

/// For a long kernel that takes much of the GPU's time, if there is one.
std::vector<KernelQuestion> kernel_questions_in(const Totals& totals,
                                                const std::vector<std::string>& command);

// The steps as a report gives them.

/// Absent without a loop that both arms have.
std::optional<StepSummary> step_summary_of(const Comparison& comparison,
                                           std::span<const Verdict> verdicts);

/// Of one trace. The values are under `profiled`.
std::vector<Evidence> step_figures_of(const GpuWork& work);

}  // namespace cuperturb
