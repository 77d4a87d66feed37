// Which runs a round consists of. It depends on the parameters, the seed and the first run.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/model/time.hpp"

namespace cuperturb {

/// The runs whose times are compared, shuffled anew for each round.
std::vector<Arm> timed_arms(const Experiment& experiment, const std::vector<std::size_t>& profilers,
                            int round);

/// The reference and canary runs that follow them in the first rounds, for a CUDA program.
std::vector<Arm> explaining_arms(const std::vector<std::size_t>& profilers, int round);

/// A program with steps is a job if a run of it takes longer.
inline constexpr Nanoseconds longest_quick_run = 3 * second;

/// Not under --steps, since nothing would count the steps of a bare run.
[[nodiscard]] bool can_run_bare(const Experiment& experiment);

/// Whether the next run, which is timed or may come to be, carries the canary.
[[nodiscard]] bool probes_in_passing(const Experiment& experiment, const Arm& arm);

std::vector<std::size_t> all_profilers(const Experiment& experiment);

/// "baseline", "cupti", "canary under cupti"
std::string arm_text(const Experiment& experiment, const Arm& arm);

}  // namespace cuperturb
