#pragma once

#include <vector>

#include "analysis/model/experiment.hpp"
#include "tool/cli/command_line.hpp"

namespace cuperturb {

std::vector<Option> rank_options();

/// Throws InputError.
Ranks requested_ranks(const CommandLine& line);

}  // namespace cuperturb
