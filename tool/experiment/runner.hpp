#pragma once

#include <filesystem>
#include <string>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

/// Runs rounds into the empty `folder` until every profiler is settled or a limit is reached.
/// Throws InputError if the program fails by itself or a profiler never starts it; what had run by
/// then stays in the folder.
StopReason run_experiment(const Experiment& experiment, const std::filesystem::path& folder,
                          const std::string& progress_label = "");

}  // namespace cuperturb
