#pragma once

#include <filesystem>

#include "analysis/model/experiment.hpp"
#include "tool/supervise/signal_watch.hpp"

namespace cuperturb {

/// Supervises this process's rank of the run in `run_folder`. Returns the exit status that the
/// launcher should see. Throws InputError.
int supervise_rank(const std::filesystem::path& run_folder, const Arm& arm, SignalWatch& signals);

}  // namespace cuperturb
