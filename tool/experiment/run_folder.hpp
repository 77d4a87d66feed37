// What is done with a run's folder once the run has ended.
#pragma once

#include <filesystem>
#include <span>

#include "analysis/model/experiment.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// Notes what the run of `arm` wrote, keeps its profiler's trace, and stores it.
void store_run_of(const Experiment& experiment, const Arm& arm, const std::filesystem::path& folder,
                  Supervision run);

/// Cuts long output, but for what `metrics` need of it. Packs the traces of processes with nothing
/// to tell into one file, and saves `run` with the list of those that are left.
void store_run(const std::filesystem::path& folder, Supervision run,
               std::span<const Metric> metrics = {});

}  // namespace cuperturb
