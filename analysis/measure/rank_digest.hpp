// Runs under a launcher. Each rank is digested by itself, so no two ranks' clocks ever meet.
#pragma once

#include "analysis/measure/run_digest.hpp"

namespace cuperturb {

/// The experiment as one rank takes part in it: without a launcher, and with profilers that do
/// nothing if --ranks leaves it out.
Experiment experiment_of_rank(Experiment experiment, int rank);

/// The launcher's run, with a digest for each rank. Throws InputError.
Sample digest_launched_run(const std::filesystem::path& experiment_folder,
                           const Experiment& experiment, const RunEntry& entry);

/// What one rank did in each run. A run in which it left no result counts as interrupted.
std::vector<Sample> samples_of_rank(std::span<const Sample> runs, int rank);

}  // namespace cuperturb
