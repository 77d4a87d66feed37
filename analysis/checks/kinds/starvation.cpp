// Submitting costs so much more that the GPU runs dry.
#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

bool keeps_gpu_at_work(double work, const MatchedBurst& burst) {
  return work > 0 && burst.span - work <= thresholds.idle_gpu * work;
}

/// Absent if nothing tells.
std::optional<bool> kept_gpu_at_work(const MatchedBurst& burst) {
  if (const auto reference = burst.mean_reference()) {
    return keeps_gpu_at_work(
        reference->kernel_time + reference->copy_time + reference->closed_graph_time, burst);
  }
  if (const auto work = burst.gpu_at_work()) {
    return keeps_gpu_at_work(*work, burst);
  }
  // The GPU is at work at least while the host waits for it.
  const double waiting =
      median_of(burst.rounds, [](const BurstRound& round) { return round.baseline.waiting; });
  return burst.is_a_step && keeps_gpu_at_work(waiting, burst) ? std::optional(true) : std::nullopt;
}

/// A longer wait at the end means a backlog, and a GPU with a backlog is not dry.
double time_starved(const MatchedBurst& burst, const BurstRound& round) {
  if (burst.queue_stayed_full(round.profiled)) {
    return 0;
  }
  const double extra = extra_launch_time(round);
  const double backlog = std::max(0.0, round.profiled.waiting - round.baseline.waiting);
  return extra <= 0 ? extra : std::max(0.0, std::min(extra, round.growth()) - backlog);
}

Verdict judge_starvation(const Comparison& comparison) {
  Bursts bursts = bursts_with_launch_cost(comparison);
  if (bursts.empty()) {
    return without_launch_cost(comparison);
  }
  Bursts unknown = bursts;
  std::erase_if(unknown, [](auto* burst) { return kept_gpu_at_work(*burst).has_value(); });
  const bool knows_gpu = span_of(unknown) <= comparison.threshold() * span_of(bursts);
  if (knows_gpu) {
    std::erase_if(bursts, [](auto* burst) { return !kept_gpu_at_work(*burst).value_or(false); });
  }
  if (bursts.empty()) {
    return not_applicable(Reason::gpu_mostly_idle);
  }
  // Whether launches are slower beyond doubt is asked apart.
  const Decision decision = decide_on_loss(comparison, bursts, time_starved, Quantity::launch_cost,
                                           [](auto&, auto&) { return 0.0; });
  if (decision.increase == Status::ruled_out) {
    return ruled_out();
  }
  Verdict verdict = too_noisy(Reason::time_through_idle_gpu, decision);
  if (!knows_gpu) {
    verdict = lacking_evidence(Reason::no_reference_for_busy);
  } else if (decision.increase == Status::found &&
             decide_on_launches(comparison, bursts).increase == Status::found) {
    verdict = found();
    locate(verdict, comparison, bursts, decision);
  }
  add_evidence(verdict, cost_per_launch(comparison, bursts));
  add_evidence(verdict, span_evidence(comparison, bursts));
  return verdict;
}

}  // namespace

constexpr Check starvation_check{
    .kind = FindingKind::starvation,
    .judge = judge_starvation,
    .needs = Needs::matched_pace,
    .works_on = on_calls,
    .rests_on_times = true,
    .wording = {.deed = "starves the GPU",
                .state = "the GPU is starved",
                .letter = 'g',
                .found = "Launches cost so much more that the GPU runs out of work.",
                .ruled_out = "Slower launches do not leave the GPU without work.",
                .advice = "Do not read the gaps in this profile as the program's own."}};

}  // namespace cuperturb
