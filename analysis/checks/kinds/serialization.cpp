// Kernels that ran side by side now run in turn.

#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/lost_overlap.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

bool events_serialize(const Comparison& comparison, const MatchedBurst& burst) {
  return burst.example->records_events && comparison.canary.with_event.newly_fails();
}

/// A blocked launch holds up only its own thread, and its kernel runs inside the call. So calls
/// that together cover less time than their kernels take prove that those still overlap.
std::optional<Obstacle> obstacle_among_blocked_threads(const MatchedBurst& burst) {
  const double kernel_time = BaselineOverlap(burst).kernel_time;
  const auto usual = [&burst](double HostTimes::*figure) {
    return median_of(burst.rounds, [figure](auto& round) { return round.profiled.*figure; });
  };
  if (!burst.example->has_a_thread_for_each_stream ||
      usual(&HostTimes::in_any_launch) >= (1 - thresholds.recorded_excess) * kernel_time) {
    return std::nullopt;
  }
  return usual(&HostTimes::in_launches) < (1 + thresholds.blocked_launch_excess) * kernel_time
             ? Obstacle::disproved
             : Obstacle::unknown;
}

Obstacle obstacle_to_concurrent_kernels(const Comparison& comparison, const MatchedBurst& burst) {
  if (comparison.blocked.blocks_launches_in(*burst.example)) {
    return obstacle_among_blocked_threads(burst).value_or(Obstacle::present);
  }
  if (comparison.canary.plain.newly_fails() || events_serialize(comparison, burst) ||
      has_added_waits(burst)) {
    return Obstacle::present;
  }
  // A canary that passes clears only its own pattern.
  const bool cleared =
      comparison.canary.plain.clears_profiler() &&
      (!burst.example->records_events || comparison.canary.with_event.clears_profiler());
  return cleared && !comparison.blocked.may_block_in(*burst.example) ? Obstacle::absent
                                                                     : Obstacle::unknown;
}

constexpr OverlapKind kernel_overlap{
    .nothing_to_lose = Reason::kernels_never_overlap,
    .subject = Reason::time_with_concurrent_kernels,
    .at_stake = [](const BaselineOverlap& baseline) { return baseline.hidden_kernel_time(); },
    .rival_stake = [](const BaselineOverlap& baseline) { return baseline.hidden_copy_time; },
    .hidden_time = [](const GpuTimes& times) { return times.hidden_kernel_time(); },
    // Kernels that fill the GPU overlap at their edges and gain nothing by it, so the overlap that
    // is gone counts only as far as the GPU is now busy for longer.
    .seen_lost =
        [](const BaselineOverlap& baseline, const GpuTimes& own) {
          return std::min(baseline.hidden_kernel_time() - own.hidden_kernel_time(),
                          own.kernel_busy - baseline.kernel_busy);
        },
    .obstacle = obstacle_to_concurrent_kernels,
};

bool in_every_burst(const Bursts& bursts, auto test) {
  return std::ranges::all_of(bursts, [&](auto* burst) { return test(*burst); });
}

/// Without the profiled run's own timeline, its figure is inferred from how much the span grew.
Evidence kernels_at_once(const Comparison& comparison, const Bursts& bursts) {
  const bool measured = have_own_timeline(bursts);
  const auto kernel_time = sum_by_round(
      bursts, [](auto& burst, auto&) { return BaselineOverlap(burst).kernel_time; },
      [&](auto& burst, const BurstRound& round) {
        return measured ? round.profiled_gpu->kernel_time : BaselineOverlap(burst).kernel_time;
      });
  std::vector<Paired> at_once = sum_by_round(
      bursts, [](auto& burst, auto&) { return BaselineOverlap(burst).kernel_busy; },
      [&](auto& burst, const BurstRound& round) {
        const BaselineOverlap baseline(burst);
        double inferred = baseline.kernel_busy + std::max(0.0, round.growth());
        if (burst.example->has_a_thread_for_each_stream &&
            comparison.blocked.blocks_launches_in(*burst.example)) {
          inferred = std::min(inferred, round.profiled.in_any_launch);
        }
        return measured ? round.profiled_gpu->kernel_busy
                        : std::min(baseline.kernel_time, inferred);
      });
  for (std::size_t round = 0; round < at_once.size(); ++round) {
    at_once[round] = {kernel_time[round].baseline / at_once[round].baseline,
                      kernel_time[round].profiled / at_once[round].profiled};
  }
  const bool recorded = measured && in_every_burst(bursts, [](auto& burst) {
                          return !BaselineOverlap(burst).inferred;
                        });
  return against_reference(evidence_from(comparison.decide(at_once), "kernels at once", "kernels",
                                         recorded ? "recorder" : "inferred"));
}

Reason overlapping_kernels(const Bursts& bursts) {
  const GpuTimes reference = most_grown(bursts).mean_reference().value_or(GpuTimes{});
  if (2 * reference.in_stream_overlap > reference.hidden_kernel_time() &&
      reference.in_stream_overlap > 0) {
    return Reason::dependent_launches;
  }
  return reference.has_graph_nodes ? Reason::graph_nodes : Reason::kernels_on_streams;
}

void explain_serialization(const Comparison& comparison, const Bursts& bursts, Verdict& verdict) {
  Message why = Reason::ready_kernels_wait;
  if (in_every_burst(bursts, [&](auto& burst) {
        return comparison.blocked.blocks_launches_in(*burst.example);
      })) {
    why = Reason::next_never_queued;
  } else if (in_every_burst(bursts, has_added_waits)) {
    why = explain_added_waits(comparison, verdict);
  } else if (comparison.canary.plain.newly_fails()) {
    why = Reason::canary_serialized;
  } else if (in_every_burst(bursts,
                            [&](auto& burst) { return events_serialize(comparison, burst); })) {
    why = Reason::events_hold_back;
    verdict.advice = Reason::stop_tracing_events;
  } else if (comparison.is_of_traces() && most_grown(bursts).example->records_events) {
    verdict.advice = {Reason::suspect_events, Reason::stop_tracing_events};
  }
  verdict.reason = {Reason::described, overlapping_kernels(bursts), why};
}

Verdict judge_serialization(const Comparison& comparison) {
  auto [verdict, bursts] = judge_overlap(comparison, kernel_overlap);
  if (bursts.empty()) {
    return verdict;
  }
  if (verdict.status == Status::found) {
    explain_serialization(comparison, bursts, verdict);
  } else if (verdict.status == Status::ruled_out && std::ranges::any_of(bursts, [&](auto* burst) {
               return obstacle_to_concurrent_kernels(comparison, *burst) == Obstacle::disproved;
             })) {
    verdict.reason = Reason::threads_wait_for_their_own;
  }
  add_evidence(verdict, kernels_at_once(comparison, bursts));
  add_evidence(verdict, span_evidence(comparison, bursts));
  add_evidence(verdict, canary_evidence(comparison.canary.plain, "canaries serialized"));
  if (comparison.canary.with_event.newly_fails() && !comparison.canary.plain.newly_fails()) {
    add_evidence(verdict,
                 canary_evidence(comparison.canary.with_event, "canaries with event serialized"));
  }
  return verdict;
}

}  // namespace

constexpr Check serialization_check{
    .kind = FindingKind::serialization,
    .judge = judge_serialization,
    .needs = Needs::matched_bursts,
    .works_on = on_timelines,
    .wording = {.deed = "serializes your streams",
                .state = "streams are serialized",
                .letter = 'S',
                .found = "{} now run in turn: {}.",
                .ruled_out = "No time is lost to kernels waiting for other streams.",
                .advice = "Turn off counter collection and any setting that runs kernels one at a "
                          "time; a CUPTI tracer should use the concurrent kernel kind."}};

}  // namespace cuperturb
