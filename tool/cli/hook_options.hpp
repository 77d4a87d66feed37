// The options for programs that are awkward to repeat.
#pragma once

#include <vector>

#include "analysis/model/experiment.hpp"
#include "tool/cli/command_line.hpp"

namespace cuperturb {

std::vector<Option> hook_options();

/// Throws InputError.
Hooks requested_hooks(const CommandLine& line);

}  // namespace cuperturb
