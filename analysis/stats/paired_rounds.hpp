// The noise of an experiment, whose rounds measure it.
//
// One process is one sample. Times are compared as paired log ratios, with a two-sided t-test.
#pragma once

#include <span>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/model/verdict.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {

struct DecisionRule {
  double threshold = 0.05;  ///< The smallest relative change that matters.
  int looks = 1;            ///< How often the data may be examined.
  int comparisons = 1;      ///< Checks that noise alone could trip, times profilers and ranks.
};

/// A two-sided t-test on the paired log ratios. A change is found when the interval corrected for
/// looks and comparisons excludes zero and the estimate passes the threshold. It is ruled out when
/// the interval corrected for looks stays short of the threshold.
Decision decide(std::span<const Paired> pairs, const DecisionRule& rule);

class PairedRounds final : public NoiseModel {
 public:
  explicit PairedRounds(const DecisionRule& rule) : NoiseModel(rule.threshold), rule_(rule) {}
  [[nodiscard]] Decision decide(std::span<const Paired> pairs, Quantity quantity) const override;

 private:
  DecisionRule rule_;
};

// When an experiment examines its data, and when a profiler needs no more rounds.

/// The rounds after which the experiment may stop, ascending. The last is the most it runs.
std::vector<int> planned_looks(const Experiment& experiment);

DecisionRule rule_for(const Experiment& experiment);

/// Whether the profiler with these verdicts drops out after `round`.
[[nodiscard]] bool is_settled(std::span<const Verdict> verdicts, int round,
                              const Experiment& experiment);

}  // namespace cuperturb
