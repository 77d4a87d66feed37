// Kernels that never overlapped anything take longer too.
#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/lost_overlap.hpp"

namespace cuperturb {
namespace {

// What a profiler may add between kernels and to the closing wait without touching the kernels.
constexpr double gap_allowance = 25 * microsecond;
constexpr double wait_allowance = 500 * microsecond;

bool is_paced_by_lone_kernels(const MatchedBurst& burst, double threshold) {
  const BaselineOverlap baseline(burst);
  return baseline.kernel_busy >= burst.span / 2 &&
         baseline.hidden_kernel_time() + baseline.hidden_copy_time < threshold * burst.span;
}

Loss loss_in(const Comparison& comparison, const MatchedBurst& burst, const BurstRound& round) {
  const GpuTimes reference = burst.mean_reference().value_or(GpuTimes{});
  if (burst.has_own_timeline()) {
    const double for_peers = round.profiled_gpu->communication - reference.communication;
    const double longer = std::min(round.growth(), round.profiled_gpu->kernel_time - for_peers -
                                                       BaselineOverlap(burst).kernel_busy);
    return {longer, longer};
  }
  // A call that blocks hides whether the time goes into the kernel or around it, and communication
  // lasts as long as the slowest peer takes.
  if (reference.communication > 0 || comparison.blocked.blocks_anything_in(*burst.example) ||
      comparison.blocked.may_block_in(*burst.example)) {
    return {0, round.growth()};
  }
  const double around_kernels = wait_allowance + gap_allowance * reference.kernels;
  const double longer = std::min(round.growth(), round.profiled.waiting - round.baseline.waiting);
  // Faster rounds keep their sign, so that noise cancels.
  return {longer - std::clamp(longer, -around_kernels, around_kernels), round.growth()};
}

Evidence kernel_time_evidence(const Comparison& comparison, const Bursts& bursts) {
  const bool measured = have_own_timeline(bursts);
  const auto times = sum_by_round(
      bursts, [](auto& burst, auto&) { return BaselineOverlap(burst).kernel_busy; },
      [&](auto& burst, auto& round) {
        return BaselineOverlap(burst).kernel_busy + loss_in(comparison, burst, round).certain;
      });
  Evidence evidence = evidence_from(decide(times, comparison.rule), "time in lone kernels", "ns",
                                    measured ? "recorder" : "inferred");
  // The baseline's figure comes from the few reference runs, so the rounds give no honest interval.
  evidence.low = evidence.high = std::nullopt;
  return evidence;
}

}  // namespace

Finding detect_kernel_time(const Comparison& comparison) {
  Bursts bursts;
  double their_span = 0;
  for (const MatchedBurst& burst : comparison.match.bursts) {
    if (is_paced_by_lone_kernels(burst, comparison.rule.threshold)) {
      bursts.push_back(&burst);
      their_span += burst.repeats * burst.span;
    }
  }
  const auto decide_on = [&](double Loss::*bound) {
    return decide_on_loss(comparison, bursts, [&](auto& burst, auto& round) {
      return loss_in(comparison, burst, round).*bound;
    });
  };
  const Decision certain = decide_on(&Loss::certain);
  const Decision possible = decide_on(&Loss::possible);
  const bool matters = their_span > comparison.rule.threshold * comparison.match.total_span();

  if (matters && certain.increase == Status::found) {
    Finding finding = found("Kernels that run alone take longer.",
                            advice_for(FindingKind::kernel_time, comparison.profiler));
    finding.program_cost = program_cost(comparison, *certain.profiled - *certain.baseline);
    finding.place = place_of(bursts);
    add_evidence(finding, kernel_time_evidence(comparison, bursts));
    add_evidence(finding, span_evidence(comparison, bursts));
    return finding;
  }
  if (!reference_covers_bursts(comparison)) {
    return without_reference(comparison);
  }
  if (!matters) {
    return not_applicable("Kernels that run alone make up little of the program's time.");
  }
  if (possible.increase == Status::ruled_out) {
    return ruled_out("Kernels that run alone take no longer.");
  }
  if (possible.increase == Status::found && certain.increase == Status::ruled_out) {
    return lacking_evidence("bursts take longer, either in their kernels or between them",
                            "Compare the profiler's own kernel durations with those of --details.");
  }
  return too_noisy("the time of bursts of lone kernels", possible);
}

}  // namespace cuperturb
