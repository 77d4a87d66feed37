// Compares the two runs of a round over the same stretch of their submits.
#pragma once

#include <optional>
#include <vector>

#include "analysis/checks/match/step_match.hpp"

namespace cuperturb {

enum class Phase { whole, start_up, steady_state, before_window, in_window, after_window };

struct PairedEffort {
  Effort baseline;
  Effort profiled;
  std::optional<StepNoise> noise{};
};

/// Absent unless both runs did the same work and came far enough into the phase.
std::optional<PairedEffort> effort_in(const RunPair& pair, Phase phase);
/// One for each round that has it. Around a window they are those of whole steps, if there are any.
std::vector<PairedEffort> efforts_in(const Arms& arms, const StepMatch& steps, Phase phase);

/// The time of the submits around a window's opening and closing, where those pauses are not known.
/// Absent if there are some, and the runs did not do the same work.
std::optional<Paired> time_at_window_edges(const RunPair& pair);

std::vector<Paired> times_of(const std::vector<PairedEffort>& efforts);

}  // namespace cuperturb
