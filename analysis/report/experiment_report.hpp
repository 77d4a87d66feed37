#pragma once

#include <span>

#include "analysis/measure/run_digest.hpp"

namespace cuperturb {

/// `workload` names the findings; if it is empty, the program does.
Report report_experiment(const Experiment& experiment, std::span<const Sample> runs,
                         const std::string& workload = "");

}  // namespace cuperturb
