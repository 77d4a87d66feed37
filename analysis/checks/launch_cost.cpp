// What `launch-overhead` and `starvation` share: the extra time spent submitting.
#include <algorithm>

#include "analysis/checks/verdicts.hpp"

namespace cuperturb {

Bursts bursts_with_launch_cost(const Comparison& comparison) {
  const bool always_block =
      comparison.is_of_traces() && comparison.after().returns.blocking() == Blocking::yes;
  return bursts_that(comparison.pace, [&](const MatchedBurst& burst) {
    return burst.example->launches > 0 && !always_block &&
           !comparison.blocked.blocks_anything_in(*burst.example);
  });
}

Verdict without_launch_cost(const Comparison& comparison) {
  const bool repeats_a_launch = std::ranges::any_of(
      comparison.pace.bursts, [](auto& burst) { return burst.example->launches > 0; });
  return not_applicable(repeats_a_launch ? Reason::launches_block : Reason::only_first_launches);
}

Decision decide_on_launches(const Comparison& comparison, const Bursts& bursts) {
  return decide_on_loss(
      comparison, bursts, [](auto&, const BurstRound& round) { return extra_launch_time(round); },
      Quantity::launch_cost,
      [](auto&, const BurstRound& round) { return round.baseline.launching; });
}

double extra_launch_time(const BurstRound& round) {
  const double estimated = round.profiled.launching - round.baseline.launching;
  const double observed = round.profiled.submitting() - round.baseline.submitting();
  return std::clamp(estimated, std::min(0.0, observed), std::max(0.0, observed));
}

Evidence cost_per_launch(const Comparison& comparison, const Bursts& bursts) {
  double launches = 0;
  for (const MatchedBurst* burst : bursts) {
    launches += burst->repeats * burst->example->launches / burst->example->count;
  }
  // An estimate from some of the launches must not come to more than the time that all had.
  const auto cost_in = [launches](const HostTimes& times) {
    return std::min(times.launching, times.submitting()) / launches;
  };
  const auto costs = sum_by_round(
      bursts, [&](auto&, const BurstRound& round) { return cost_in(round.baseline); },
      [&](auto&, const BurstRound& round) { return cost_in(round.profiled); });
  return evidence_from(comparison.decide(costs), "cost of a launch", "ns", "witness");
}

}  // namespace cuperturb
