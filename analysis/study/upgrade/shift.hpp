// How far a figure moved between visits whose runs were not interleaved. All are pure functions.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace cuperturb {

/// With fewer runs on a side, nothing shows how much they scatter.
inline constexpr std::size_t fewest_telling_runs = 2;

/// Sizes are natural logarithms of ratios.
struct Shift {
  double before = 0;  ///< A geometric mean, without the highest and lowest runs if there are many.
  double size = 0;    ///< AFTER over BEFORE.
  double error = 0;   ///< Its standard error, from the scatter of runs alone.
  double freedom = 0;
  /// Were nothing changed, both sides would scatter alike, and each would tell of the other.
  double pooled_freedom = 0;
  std::size_t runs = 0;  ///< Of the side that has fewer.
  std::size_t visits = 1;
  double visit_deviation = 0;  ///< The standard deviation of the BEFORE visits' means.
  double visit_range = 0;

  /// Half the width of the 95% interval of `size`. It needs `fewest_telling_runs`.
  [[nodiscard]] double margin() const;
};

/// Yuen's test on the logarithms, which one disturbed run does not blunt. `before` holds the
/// samples of each visit. No list is empty, and every sample is above zero.
Shift shift_between(std::span<const std::vector<double>> before, const std::vector<double>& after);

struct ShiftRule {
  double threshold = 0;  ///< The smallest size that matters,
  double allowance = 0;  ///< on top of the size that drift may have.
  std::size_t comparisons = 1;
  bool higher_is_better = false;
};

enum class Outcome {
  same,     ///< No harm beyond the limit, which is the threshold plus the allowance.
  worse,    ///< Beyond the limit, and no chance in this many comparisons.
  better,   ///< The same the other way.
  suspect,  ///< Probably beyond the limit, but it could be chance.
  noisy,    ///< The interval holds the limit, with no such sign of harm.
  too_few_runs,
};

Outcome outcome_of(const Shift& shift, const ShiftRule& rule);

}  // namespace cuperturb
