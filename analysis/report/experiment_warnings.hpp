// What the reader should know before trusting an experiment's findings.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"

namespace cuperturb {

std::vector<std::string> experiment_warnings(const Experiment& experiment,
                                             std::span<const RunDigest> runs);

void add_comparison_warnings(const Comparison& comparison, const ProfilerSummary& summary,
                             std::vector<std::string>& warnings);

}  // namespace cuperturb
