#pragma once

#include <span>
#include <string>

#include "analysis/model/sample.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

/// Without a launcher. `workload` names the findings; if it is empty, the program does.
Study study_experiment(const Experiment& experiment, std::span<const Sample> runs,
                       const std::string& workload = "");

/// Whether further rounds would settle nothing about this profiler, in any part or rank.
[[nodiscard]] bool has_settled(const Experiment& experiment, std::span<const Sample> runs,
                               std::size_t profiler, int round);

}  // namespace cuperturb
