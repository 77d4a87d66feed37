#pragma once

#include <span>

#include "analysis/digest/run_digest.hpp"

namespace cuperturb {

Report report_experiment(const Experiment& experiment, std::span<const RunDigest> runs);

}  // namespace cuperturb
