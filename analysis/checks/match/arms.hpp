// The runs of an experiment, sorted for the comparison of one profiler with the baseline.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/measure/run_digest.hpp"

namespace cuperturb {

using Runs = std::vector<const Sample*>;

/// Two runs of one round that both succeeded.
struct RunPair {
  const Sample* baseline = nullptr;
  const Sample* profiled = nullptr;
};

struct Arms {
  Runs baselines;  ///< Those that succeeded, in the rounds that the profiler took part in.
  Runs attempts;   ///< Every profiled run, however it ended.
  std::vector<RunPair> pairs;
  Runs references;  ///< Those that hold a GPU timeline.
  Runs baseline_canaries;
  Runs profiled_canaries;
};

/// The successful runs that show the program by itself.
struct Unprofiled {
  Runs baselines;
  Runs references;  ///< Those that hold a GPU timeline.
};

Unprofiled unprofiled_runs(std::span<const Sample> runs);

Arms sort_into_arms(std::span<const Sample> runs, std::size_t profiler);

/// The successful runs of `arm`, each with the baseline run of its round.
std::vector<RunPair> pair_with_baseline(std::span<const Sample> runs, const Arm& arm);

}  // namespace cuperturb
