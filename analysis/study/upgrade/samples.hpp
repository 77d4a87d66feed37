// From an experiment's runs to the series of a small result.
#pragma once

#include <span>
#include <vector>

#include "analysis/checks/comparison.hpp"
#include "analysis/study/upgrade/small_result.hpp"

namespace cuperturb {

/// The program's figures without a profiler.
std::vector<Series> series_of(const Experiment& experiment, std::span<const Sample> runs);

/// Profiled over baseline, in each round.
std::vector<Series> ratios_of(const Comparison& comparison);

/// What a bundled workload measures better than the witness and the recorder can: the latency of
/// single calls, and the points of a curve. `outputs` are what its process printed in each run.
std::vector<Series> series_printed_by(const std::string& workload,
                                      std::span<const std::string> outputs);

}  // namespace cuperturb
