#pragma once

#include <span>
#include <vector>

#include "analysis/model/steps.hpp"

namespace cuperturb {

/// Cuts a series of step times where their level changes for some steps in a row. A single slow
/// step changes nothing. The time is linear in their number.
std::vector<StepRange> find_stretches(std::span<const double> times);

}  // namespace cuperturb
