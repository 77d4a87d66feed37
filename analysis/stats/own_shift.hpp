// A busy host slows all the calls of a process together, by up to a half, and its probe follows
// that poorly. So in a trial, the other calls of the same runs serve as a control variate.
#pragma once

#include <span>
#include <vector>

namespace cuperturb {

/// What is left of a call's change once that of the other calls is regressed out.
struct OwnShift {
  double size = 0;    ///< The logarithm of a ratio.
  double chance = 1;  ///< Its two-sided p-value.
};

/// One for each call. `log_ratios` has the change of each call in the same rounds.
std::vector<OwnShift> own_shifts(std::span<const std::vector<double>> log_ratios);

}  // namespace cuperturb
