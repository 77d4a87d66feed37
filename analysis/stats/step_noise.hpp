// What two runs' steps, and their hosts, show of how far their ratio can be trusted.
#pragma once

#include <optional>
#include <span>

#include "analysis/model/steps.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {

/// The standard error of a series' mean, as a share of it. Neighbours are alike, so it comes from a
/// few long batches.
double error_of_series(std::span<const Total> series);

/// The hosts' part is known only if both runs have probes in `range`.
StepNoise noise_between(const Steps& baseline, const Steps& profiled, StepRange range);

/// Judges pairs that all have their StepNoise, with the prior spread between processes in place of
/// the rounds' own. It finds only large effects, and rules out only their opposites. `strictness`
/// is in standard errors.
Decision decide_by_prior(std::span<const Paired> pairs, double threshold, double strictness);

}  // namespace cuperturb
