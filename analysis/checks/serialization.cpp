// Kernels that ran side by side now run in turn.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/lost_overlap.hpp"

namespace cuperturb {
namespace {

bool events_serialize(const Comparison& comparison, const MatchedBurst& burst) {
  return burst.example->records_events && comparison.canary.with_event.newly_fails();
}

/// A blocked launch holds up only its own thread, and its kernel runs inside the call. So calls
/// that together cover less time than their kernels take prove that those still overlap.
std::optional<Obstacle> obstacle_among_blocked_threads(const MatchedBurst& burst) {
  constexpr double clearly_less = 0.9;
  constexpr double no_wait_to_speak_of = 1.25;
  const double kernel_time = BaselineOverlap(burst).kernel_time;
  const auto median_of = [&burst](double HostTimes::*figure) {
    std::vector<double> values;
    for (const BurstRound& round : burst.rounds) {
      values.push_back(round.profiled.*figure);
    }
    return median(values);
  };
  if (!burst.example->has_a_thread_for_each_stream ||
      median_of(&HostTimes::in_any_launch) >= clearly_less * kernel_time) {
    return std::nullopt;
  }
  return median_of(&HostTimes::in_launches) < no_wait_to_speak_of * kernel_time
             ? Obstacle::disproved
             : Obstacle::unknown;
}

Obstacle obstacle_to_concurrent_kernels(const Comparison& comparison, const MatchedBurst& burst) {
  if (comparison.blocked.blocks_launches_in(*burst.example)) {
    return obstacle_among_blocked_threads(burst).value_or(Obstacle::present);
  }
  if (comparison.canary.plain.newly_fails() || events_serialize(comparison, burst)) {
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
    .nothing_to_lose = "Kernels hardly run together even without the profiler.",
    .subject = "the time of bursts with concurrent kernels",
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

template <typename Test>
bool in_every_burst(const Bursts& bursts, Test test) {
  return std::all_of(bursts.begin(), bursts.end(), [&](auto* burst) { return test(*burst); });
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
  Evidence evidence = evidence_from(decide(at_once, comparison.rule), "kernels at once", "kernels",
                                    recorded ? "recorder" : "inferred");
  // The baseline's figure comes from the few reference runs, so the rounds give no honest interval.
  evidence.low = evidence.high = std::nullopt;
  return evidence;
}

const char* overlapping_kernels(const Bursts& bursts) {
  const GpuTimes reference = most_grown(bursts).mean_reference().value_or(GpuTimes{});
  if (2 * reference.in_stream_overlap > reference.hidden_kernel_time() &&
      reference.in_stream_overlap > 0) {
    return "Dependent launches that overlapped on one stream";
  }
  return reference.has_graph_nodes ? "Kernels that overlapped inside a graph launch"
                                   : "Kernels on different streams";
}

void explain(const Comparison& comparison, const Bursts& bursts, Finding& finding) {
  finding.advice = advice_for(FindingKind::serialization, comparison.profiler);
  const char* reason = "kernels that are ready wait while another kernel runs";
  if (in_every_burst(bursts, [&](auto& burst) {
        return comparison.blocked.blocks_launches_in(*burst.example);
      })) {
    reason = "each launch returns only after its kernel has ended, so the next is never queued";
  } else if (comparison.canary.plain.newly_fails()) {
    reason = "under the profiler no two kernels can run together, not even the canary's";
  } else if (in_every_burst(bursts,
                            [&](auto& burst) { return events_serialize(comparison, burst); })) {
    reason = "under the profiler an event recorded on one stream holds back the other streams";
    finding.advice = event_tracing_advice();
  }
  finding.summary = fmt::format("{} now run in turn: {}.", overlapping_kernels(bursts), reason);
}

}  // namespace

Finding detect_serialization(const Comparison& comparison) {
  auto [finding, bursts] = judge_overlap(comparison, kernel_overlap);
  if (bursts.empty()) {
    return finding;
  }
  if (finding.status == Status::found) {
    explain(comparison, bursts, finding);
  } else if (finding.status == Status::ruled_out) {
    const bool threads_block = std::any_of(bursts.begin(), bursts.end(), [&](auto* burst) {
      return obstacle_to_concurrent_kernels(comparison, *burst) == Obstacle::disproved;
    });
    finding.summary = threads_block ? "Fewer kernels may run at once because each thread waits for "
                                      "its own, but none waits for another stream."
                                    : "No time is lost to kernels waiting for other streams.";
  }
  add_evidence(finding, kernels_at_once(comparison, bursts));
  add_evidence(finding, span_evidence(comparison, bursts));
  add_evidence(finding, comparison.canary.plain.evidence("canaries serialized"));
  if (comparison.canary.with_event.newly_fails() && !comparison.canary.plain.newly_fails()) {
    add_evidence(finding, comparison.canary.with_event.evidence("canaries with event serialized"));
  }
  return finding;
}

}  // namespace cuperturb
