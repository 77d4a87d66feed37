// Which runs a round consists of. It depends only on the parameters and the seed.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

/// The runs whose times are compared, shuffled anew for each round.
std::vector<Arm> timed_arms(const Experiment& experiment, const std::vector<std::size_t>& profilers,
                            int round);

/// The reference and canary runs that follow them in the first rounds, for a CUDA program.
std::vector<Arm> explaining_arms(const std::vector<std::size_t>& profilers, int round);

std::vector<std::size_t> all_profilers(const Experiment& experiment);

/// "baseline", "cupti", "canary under cupti"
std::string arm_text(const Experiment& experiment, const Arm& arm);

}  // namespace cuperturb
