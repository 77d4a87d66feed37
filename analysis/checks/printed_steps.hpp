// Lines up the figures that a program prints with its steps. They carry no time, so they are taken
// to be spread evenly over the steps, with the last at the last step.
#pragma once

#include <vector>

#include "analysis/checks/comparison.hpp"

namespace cuperturb {

/// Adds one metric's matches to the sample. Those of warm-up are left out of its value.
void add_printed(Sample& sample, const std::vector<double>& matches);

/// One metric in each pair, over the steps that are judged. Zero stands for a run that lacks it.
std::vector<Paired> printed_values(const Comparison& comparison, std::size_t metric);

}  // namespace cuperturb
