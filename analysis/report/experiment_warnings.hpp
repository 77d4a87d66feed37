// What the reader should know before trusting an experiment's findings.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/checks/match/comparison.hpp"

namespace cuperturb {

std::vector<std::string> experiment_warnings(const Experiment& experiment,
                                             std::span<const Sample> runs);

void add_comparison_warnings(const Comparison& comparison, const ProfilerSummary& summary,
                             std::vector<std::string>& warnings);

}  // namespace cuperturb
