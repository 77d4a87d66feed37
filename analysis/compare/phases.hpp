// Compares the two runs of a round over the same stretch of their submits.
#pragma once

#include <vector>

#include "analysis/compare/arms.hpp"
#include "analysis/statistics/decision.hpp"

namespace cuperturb {

enum class Phase { whole, start_up, steady_state, before_window, in_window, after_window };

struct PairedEffort {
  Effort baseline;
  Effort profiled;
};

/// One for each round in which both runs did the same work and came far enough into the phase.
std::vector<PairedEffort> efforts_in(const Arms& arms, Phase phase);

std::vector<Paired> times_of(const std::vector<PairedEffort>& efforts);

}  // namespace cuperturb
