// What the reader should know before trusting an experiment's findings.
#pragma once

#include <span>
#include <vector>

#include "analysis/checks/comparison.hpp"
#include "analysis/study/study.hpp"

namespace cuperturb {

std::vector<Message> experiment_warnings(const Experiment& experiment,
                                         std::span<const Sample> runs);

void add_comparison_warnings(const Comparison& comparison, const Message& activity,
                             std::vector<Message>& warnings);

/// Says which runs --quick left out of a slow experiment, and which checks that leaves open.
void explain_left_out_runs(const Experiment& experiment, Study& study);

}  // namespace cuperturb
