// The one place where measurements become verdicts. Everything here is a pure function.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "cuperturb/report.hpp"

namespace cuperturb {

/// One quantity in the two runs of a round.
struct Paired {
  double baseline = 0;
  double profiled = 0;
};

struct DecisionRule {
  double threshold = 0.05;  ///< The smallest relative change that matters.
  int looks = 1;            ///< How often the data may be examined.
  int comparisons = 1;      ///< Checks that noise alone could trip, times profilers and ranks.
};

struct Decision {
  Status increase = Status::inconclusive;
  Status decrease = Status::inconclusive;
  int rounds = 0;  ///< Pairs that count: both values are finite and above zero.
  /// Geometric means, so that ratio is profiled over baseline.
  std::optional<double> baseline;
  std::optional<double> profiled;
  std::optional<double> ratio;
  /// The 95% interval of the ratio, corrected for looks. Absent below two rounds.
  std::optional<double> low;
  std::optional<double> high;
};

/// A two-sided t-test on the paired log ratios. A change is found when the interval corrected for
/// looks and comparisons excludes zero and the estimate passes the threshold. It is ruled out when
/// the interval corrected for looks stays short of the threshold.
Decision decide(std::span<const Paired> pairs, const DecisionRule& rule);

/// Whether a yes-or-no fact that the other arm never shows, seen in `hits` of `runs`, is more than
/// chance. One run of one counts: such an experiment is marked provisional.
[[nodiscard]] bool repeats(std::size_t hits, std::size_t runs);

/// The value below which `share` of `values` lie; zero if there are none.
double quantile(std::vector<double> values, double share);

inline double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

}  // namespace cuperturb
