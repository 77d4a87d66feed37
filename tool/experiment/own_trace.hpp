// Keeps what is needed of the trace that a profiler wrote, beside the witness's of the same run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// Leaves a trace in `folder` for each process that the profiler of `arm` traced, if any did, and
/// only reads the profiler's files. Returns why those in `folder` could not be used.
std::vector<std::string> keep_own_traces(const Experiment& experiment, const Arm& arm,
                                         const Supervision& run,
                                         const std::filesystem::path& folder);

}  // namespace cuperturb
