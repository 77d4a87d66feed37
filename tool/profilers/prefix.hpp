// The words that go around a program to profile it.
#pragma once

#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"

namespace cuperturb {

/// All that is run in place of `command`.
std::vector<std::string> profiled_command(const Profiler& profiler,
                                          const std::vector<std::string>& command,
                                          const std::string& run_folder);

}  // namespace cuperturb
