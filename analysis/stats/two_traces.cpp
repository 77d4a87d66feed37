#include <algorithm>
#include <cmath>

#include "analysis/model/thresholds.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {
namespace {

double margin_of(Quantity quantity) {
  return quantity == Quantity::launch_cost   ? thresholds.trace_launch_margin
         : quantity == Quantity::kernel_time ? thresholds.trace_kernel_margin
         : quantity == Quantity::overlap     ? 0
                                             : thresholds.trace_time_margin;
}

Status status_of_growth(double from, double to, double part, double margin, double threshold) {
  const double growth = to - from;
  if (growth > std::max(threshold * from, margin * part)) {
    return Status::found;
  }
  return growth == 0 || growth + margin * (part + growth) < threshold * from ? Status::ruled_out
                                                                             : Status::inconclusive;
}

}  // namespace

Decision TwoTraces::decide(std::span<const Paired> pairs, Quantity quantity) const {
  if (pairs.empty() || !std::isfinite(std::log(pairs[0].baseline) - std::log(pairs[0].profiled))) {
    return {.doubt = Reason::noisy_traces};
  }
  const double before = pairs[0].baseline;
  const double after = pairs[0].profiled;
  const double part = pairs[0].part.value_or(before);
  const double margin = margin_of(quantity);
  Decision decision{
      .increase = status_of_growth(before, after, part, margin, threshold()),
      .decrease = status_of_growth(after, before, part + after - before, margin, threshold()),
      .rounds = 1,
      .baseline = before,
      .profiled = after,
      .ratio = after / before,
      .doubt = Reason::noisy_traces};
  // A kernel's time hardly varies, and its margin is wide for the sake of a finding alone.
  if (quantity == Quantity::kernel_time && after - before < threshold() * before / 2) {
    decision.increase = Status::ruled_out;
  }
  return decision;
}

}  // namespace cuperturb
