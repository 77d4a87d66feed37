// Submitting work, gaps between calls included, costs more.
#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/verdicts.hpp"

namespace cuperturb {
namespace {

Verdict judge_launch_overhead(const Comparison& comparison) {
  const Bursts bursts = bursts_with_launch_cost(comparison);
  if (bursts.empty()) {
    return without_launch_cost(comparison);
  }
  const Decision decision = decide_on_launches(comparison, bursts);
  const Evidence cost = cost_per_launch(comparison, bursts);
  Verdict verdict = too_noisy(Reason::time_through_launches, decision);
  if (decision.increase == Status::found) {
    verdict = found({Reason::described, cost.profiled.value_or(0), cost.baseline.value_or(0)});
    // While the GPU has a backlog the program does not feel a slower host.
    locate(verdict, comparison, bursts,
           decide_on_loss(comparison, bursts, [](auto&, const BurstRound& round) {
             return std::max(0.0, std::min(extra_launch_time(round), round.growth()));
           }));
  } else if (decision.increase == Status::ruled_out) {
    verdict = ruled_out({Reason::described, comparison.threshold()});
  }
  add_evidence(verdict, cost);
  return verdict;
}

}  // namespace

constexpr Check launch_overhead_check{
    .kind = FindingKind::launch_overhead,
    .judge = judge_launch_overhead,
    .needs = Needs::matched_pace,
    .works_on = on_calls,
    .rests_on_times = true,
    .wording = {
        .deed = "makes launches slower",
        .state = "launches are slower",
        .letter = 'l',
        .found =
            "With its work between launches, the host needs {:time} for each instead of {:time}.",
        .ruled_out = "Extra launch cost is under {:share} of the program's time.",
        .advice = "Trace less: turn off call stacks, sampling and API tracing where they are on."}};

}  // namespace cuperturb
