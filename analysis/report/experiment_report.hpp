#pragma once

#include <span>

#include "analysis/digest/run_digest.hpp"

namespace cuperturb {

/// `workload` names the findings; if it is empty, the program does.
Report report_experiment(const Experiment& experiment, std::span<const RunDigest> runs,
                         const std::string& workload = "");

}  // namespace cuperturb
