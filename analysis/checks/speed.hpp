// What `slowdown` and `speedup` share: the program's speed, by its time or by a figure it prints.
#pragma once

#include <vector>

#include "analysis/checks/comparison.hpp"
#include "analysis/checks/verdicts.hpp"

namespace cuperturb {

struct SpeedMeasure {
  Message subject;
  std::vector<Paired> values;
  Decision decision;
  Evidence evidence;
  bool higher_is_better = false;
  Reason if_absent = Reason::none;  ///< Why no pair has it.
  double repeats = 1;               ///< In one run. Zero for what is no time.
  bool decides = true;              ///< Else it is only shown.
};

Decision decide_on_step(const Comparison& comparison, const MatchedBurst& step);

/// "step", and from the second loop on "step, loop 2".
std::string metric_of_loop(const std::string& metric, std::size_t loop);

/// The step first, or else the program's time.
std::vector<SpeedMeasure> speed_measures(const Comparison& comparison);

enum class Speed { slower, faster };

inline Status status_of_speed(const Decision& decision, Speed direction, bool higher_is_better) {
  return (direction == Speed::slower) != higher_is_better ? decision.increase : decision.decrease;
}

/// Found if any of the measures shows it, and ruled out if all exclude it.
Verdict judge_speed(const Comparison& comparison, Speed direction);

// Lines up the figures that a program prints with its steps. They carry no time, so they are taken
// to be spread evenly over the steps, with the last at the last step.

/// Adds one metric's matches to the sample. Those of warm-up are left out of its value.
void add_printed(Sample& sample, const std::vector<double>& matches);

/// One metric in each pair, over the steps that are judged. Zero stands for a run that lacks it.
std::vector<Paired> printed_values(const Comparison& comparison, std::size_t metric);

/// The same over the few matches that are much worse in every round; empty if there are none.
std::vector<Paired> printed_window(const Comparison& comparison, std::size_t metric);

}  // namespace cuperturb
