// Finds the same loop, and the same steps of it, in every run.
#pragma once

#include <optional>
#include <vector>

#include "analysis/checks/match/burst_match.hpp"
#include "analysis/model/sample.hpp"

namespace cuperturb {

/// One loop in the two runs of a round.
struct StepPair {
  const Steps* baseline = nullptr;
  const Steps* profiled = nullptr;
  /// The steps that are compared: those that have settled in both, and lie in the window if there
  /// is one.
  StepRange judged{};
  StepRange before{};
  StepRange after{};
  /// Stands for the host probes in a result that has none.
  std::optional<StepNoise> without_probes{};

  [[nodiscard]] StepNoise noise_in(StepRange range) const;
};

struct MatchedLoop {
  std::vector<StepPair> rounds;  ///< One for each pair.
  std::vector<const Steps*> references{};
  BurstGroup example{};  ///< What its steps submit, from a baseline run.
  BurstGroup reference_example{};
  BurstGroup profiled_example{};
  /// It runs beside the main loop, which can hide its greater loss from the program's time.
  bool is_masked = false;
};

struct StepMatch {
  std::vector<MatchedLoop> loops;  ///< The one with the most time first.
  bool has_window = false;
  /// Nothing said that the profiler has a window: the steps changed their speed for a while.
  bool is_unannounced = false;

  /// Each loop's step, in the form of a burst. It points into `loops`.
  [[nodiscard]] BurstMatch as_bursts(const Arms& arms) const;
};

StepMatch match_steps(const Arms& arms, double threshold);

/// Of a profiled step to a plain one.
double ratio_in(const Steps& baseline, const Steps& profiled, StepRange range);

/// If the profiled steps are slow in one stretch, only that is judged. Tells whether they are.
bool narrow_to_unannounced_window(MatchedLoop& loop, const Arms& arms);

// Compares the two runs of a round over the same stretch of their submits.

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
