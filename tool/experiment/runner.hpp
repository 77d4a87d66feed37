#pragma once

#include <filesystem>
#include <string>

#include "analysis/model/experiment.hpp"
#include "tool/experiment/resumption.hpp"

namespace cuperturb {

/// Runs rounds into the empty `folder` until every profiler is settled or a limit is reached.
/// Throws InputError if the program fails by itself or a profiler never starts it; what had run by
/// then stays in the folder.
StopReason run_experiment(const Experiment& experiment, const std::filesystem::path& folder,
                          const std::string& progress_label = "");

/// The same for the rounds that the experiment in `folder` still lacks.
StopReason resume_experiment(const std::filesystem::path& folder, const Resumption& resumption);

}  // namespace cuperturb
