// Every condition that --explain tries for a finding.
#pragma once

#include "analysis/model/experiment.hpp"
#include "tool/profilers/condition.hpp"

namespace cuperturb {

/// The profiler's own first: a change to those leaves the program as it is.
Conditions conditions_for(const Setup& setup, FindingKind kind);

}  // namespace cuperturb
