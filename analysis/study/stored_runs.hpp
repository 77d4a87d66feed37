// Reads and measures the runs of an experiment. Under a launcher each rank is measured by itself,
// so no two ranks' clocks ever meet.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "analysis/model/sample.hpp"

namespace cuperturb {

/// Throws InputError.
Sample measure_stored_run(const std::filesystem::path& experiment_folder,
                          const Experiment& experiment, const RunEntry& entry);

/// The experiment as one rank takes part in it: without a launcher, and with profilers that do
/// nothing if --ranks leaves it out.
Experiment experiment_of_rank(Experiment experiment, int rank);

/// What one rank did in each run. A run in which it left no result counts as interrupted.
std::vector<Sample> samples_of_rank(std::span<const Sample> runs, int rank);

/// What each run did in one part.
std::vector<Sample> samples_of_part(std::span<const Sample> runs, std::size_t part);

}  // namespace cuperturb
