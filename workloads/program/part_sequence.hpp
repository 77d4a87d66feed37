// Several workloads in one process, which pays for CUDA's start-up once.
#pragma once

#include <string>
#include <vector>

#include "workloads/common/failure.hpp"

namespace cuperturb::workloads {

/// Each argument is "NAME [OPTION]...", and there is at least one. Checks them all before it starts
/// CUDA, and goes on after a part that fails.
ExitStatus run_parts(const std::vector<std::string>& arguments);

}  // namespace cuperturb::workloads
