// The options that shape an experiment, which `run` and `suite` share.
#pragma once

#include <optional>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "tool/cli/command_line.hpp"

namespace cuperturb {

Option seed_option();
Option timeout_option();
Option driver_option();

/// Changes nothing without --driver. Throws InputError.
void plan_for_a_trial(const CommandLine& line, Parameters& parameters);

/// These throw InputError. `default_runs` holds unless --runs or --max-runs is given.
Parameters requested_parameters(const CommandLine& line, std::optional<int> default_runs);
std::vector<Profiler> requested_profilers(const CommandLine& line, const Arguments& defaults);

}  // namespace cuperturb
