// A busy host slows all the calls of a process together, by up to a half, and differently in every
// run. A trial regresses that out, by something else that the same runs measured.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace cuperturb {

/// In each round, the logarithm of AFTER over BEFORE.
using LogRatios = std::vector<double>;

LogRatios log_ratios_of(const std::vector<double>& before, const std::vector<double>& after);

/// By Student's t, for an estimate with that standard error.
double two_sided_p(double estimate, double error, double freedom);

/// A change as it would be in a round in which the control has none.
struct AdjustedShift {
  double size = 0;
  double error = 0;  ///< Its standard error.
  double freedom = 0;

  [[nodiscard]] double chance() const { return two_sided_p(size, error, freedom); }
};

/// By least squares. Absent unless the change is shown to follow the control.
std::optional<AdjustedShift> adjusted_for(const LogRatios& control, const LogRatios& change);

/// The same with the median of the other calls as the control.
std::optional<AdjustedShift> adjusted_for_others(std::span<const LogRatios> calls, std::size_t own);

}  // namespace cuperturb
