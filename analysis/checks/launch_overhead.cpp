// Submitting work, gaps between calls included, costs more.
#include <fmt/core.h>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/launch_cost.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {

Finding detect_launch_overhead(const Comparison& comparison) {
  const Bursts bursts = bursts_with_launch_cost(comparison);
  if (bursts.empty()) {
    return without_launch_cost(comparison);
  }
  const Decision decision = decide_on_loss(
      comparison, bursts, [](auto&, const BurstRound& round) { return extra_launch_time(round); });
  const Evidence cost = cost_per_launch(comparison, bursts);

  Finding finding = too_noisy("the bursts' time, through launch cost alone,", decision);
  if (decision.increase == Status::found) {
    finding = found(fmt::format("A launch takes the host {} instead of {}.",
                                duration_text(cost.profiled.value_or(0)),
                                duration_text(cost.baseline.value_or(0))),
                    advice_for(FindingKind::launch_overhead, comparison.profiler));
    // While the GPU has a backlog the program does not feel a slower host.
    const Decision felt = decide_on_loss(comparison, bursts, [](auto&, const BurstRound& round) {
      return std::max(0.0, std::min(extra_launch_time(round), round.growth()));
    });
    finding.place = place_of(bursts);
    finding.program_cost = program_cost(comparison, *felt.profiled - *felt.baseline);
  } else if (decision.increase == Status::ruled_out) {
    finding = ruled_out(fmt::format("Extra launch cost is under {} of the bursts' time.",
                                    share_text(comparison.rule.threshold)));
  }
  add_evidence(finding, cost);
  return finding;
}

}  // namespace cuperturb
