#include "analysis/checks/launch_cost.hpp"

#include <algorithm>

namespace cuperturb {

Bursts bursts_with_launch_cost(const Comparison& comparison) {
  Bursts bursts;
  for (const MatchedBurst& burst : comparison.match.bursts) {
    if (burst.example->launches > 0 && !comparison.blocked.blocks_anything_in(*burst.example)) {
      bursts.push_back(&burst);
    }
  }
  return bursts;
}

Finding without_launch_cost(const Comparison& comparison) {
  const auto& bursts = comparison.match.bursts;
  const bool repeats_a_launch = std::any_of(
      bursts.begin(), bursts.end(), [](auto& burst) { return burst.example->launches > 0; });
  return not_applicable(repeats_a_launch
                            ? "Launches block, so they have no cost apart from their work."
                            : "Nothing is launched twice, and a first launch is mostly loading.");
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
  const auto costs = sum_by_round(
      bursts, [&](auto&, const BurstRound& round) { return round.baseline.launching / launches; },
      [&](auto&, const BurstRound& round) { return round.profiled.launching / launches; });
  return evidence_from(decide(costs, comparison.rule), "cost of a launch", "ns", "witness");
}

}  // namespace cuperturb
