// What is done with a run's folder once the run has ended.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>
#include "analysis/model/experiment.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// The names of the files that changed during the run, in the working folder and wherever the
/// words of `profiler` point.
std::vector<std::string> files_written(const Supervision& run, const Profiler& profiler);

/// Cuts long output, but for what `metrics` need of it. Packs the traces of processes with nothing
/// to tell into one file, and saves `run` with the list of those that are left.
void store_run(const std::filesystem::path& folder, Supervision run,
               std::span<const Metric> metrics = {});

}  // namespace cuperturb
