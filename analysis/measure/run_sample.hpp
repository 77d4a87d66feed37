// From one run to its Sample.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/model/run.hpp"
#include "analysis/model/sample.hpp"

namespace cuperturb {

Sample measure_run(const Run& run, const std::vector<std::string>& command,
                   const ProfilerWindow& window = {});

/// One for each of the experiment's parts, of which `windows` has those that the run finished.
std::vector<Sample> measure_parts(const Run& run, const Experiment& experiment,
                                  const ProfilerWindow& profiler_window,
                                  const std::map<std::string, Window>& windows);

}  // namespace cuperturb
