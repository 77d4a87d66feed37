// Turns the changes of one machine, or of a fleet, into a Report.
#pragma once

#include <span>

#include "analysis/study/upgrade/pairing.hpp"
#include "analysis/study/upgrade/policy.hpp"

namespace cuperturb {

Report compare_results(std::span<const SmallResult> before, const SmallResult& after,
                       Policy& policy);

/// Adds the findings, the verdict and the policy's warnings to a report whose changes are in order.
void sum_up(Report& report, const CheckedCells& cells, const Policy& policy);

}  // namespace cuperturb
