#pragma once

#include "analysis/model/experiment.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// Says which runs --quick left out of a slow experiment, and which checks that leaves open.
void explain_left_out_runs(const Experiment& experiment, Report& report);

}  // namespace cuperturb
