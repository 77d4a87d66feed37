// Which of an experiment's runs meet.
#pragma once

#include <span>
#include <vector>

#include "analysis/checks/comparison.hpp"

namespace cuperturb {

/// The successful runs that show the program by itself.
struct Unprofiled {
  Runs baselines;
  Runs references;  ///< Those that hold a GPU timeline.
};

Unprofiled unprofiled_runs(std::span<const Sample> runs);

/// The successful runs of `arm`, each with the baseline run of its round.
std::vector<RunPair> pair_with_baseline(std::span<const Sample> runs, const Arm& arm);

/// One profiler against the baseline.
Comparison compare_arms(const Experiment& experiment, std::span<const Sample> runs,
                        std::size_t profiler);

}  // namespace cuperturb
