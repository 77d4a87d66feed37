// The words that go before a program to profile it.
#pragma once

#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

/// In a prefix, stands for the folder of the run.
inline constexpr const char* run_placeholder = "{run}";

std::vector<std::string> prefix_for_run(const Profiler& profiler, const std::string& run_folder);

}  // namespace cuperturb
