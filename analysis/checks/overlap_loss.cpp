// Copies that were hidden behind other work now add to the time.
#include <algorithm>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/lost_overlap.hpp"

namespace cuperturb {
namespace {

// The canary makes no copies, so only blocked calls speak here.
Obstacle obstacle_to_hidden_copies(const Comparison& comparison, const MatchedBurst& burst) {
  if (comparison.blocked.blocks_anything_in(*burst.example)) {
    return Obstacle::present;
  }
  return comparison.blocked.may_block_in(*burst.example) ? Obstacle::unknown : Obstacle::absent;
}

constexpr OverlapKind copy_overlap{
    .nothing_to_lose = "Copies hardly overlap other work even without the profiler.",
    .subject = "the time of bursts with overlapped copies",
    .at_stake = [](const BaselineOverlap& baseline) { return baseline.hidden_copy_time; },
    .rival_stake = [](const BaselineOverlap& baseline) { return baseline.hidden_kernel_time(); },
    .hidden_time = [](const GpuTimes& times) { return times.hidden_copy_time; },
    .seen_lost =
        [](const BaselineOverlap& baseline, const GpuTimes& own) {
          return baseline.hidden_copy_time - own.hidden_copy_time;
        },
    .obstacle = obstacle_to_hidden_copies,
};

Evidence hidden_share(const Bursts& bursts) {
  const bool measured = have_own_timeline(bursts);
  const auto copy_time = sum_by_round(
      bursts, [](auto& burst, auto&) { return BaselineOverlap(burst).copy_time; },
      [&](auto& burst, const BurstRound& round) {
        return measured ? round.profiled_gpu->copy_time : BaselineOverlap(burst).copy_time;
      });
  const auto hidden = sum_by_round(
      bursts, [](auto& burst, auto&) { return BaselineOverlap(burst).hidden_copy_time; },
      [&](auto& burst, const BurstRound& round) {
        const double before = BaselineOverlap(burst).hidden_copy_time;
        return measured ? round.profiled_gpu->hidden_copy_time
                        : std::clamp(before - round.growth(), 0.0, before);
      });
  std::vector<double> shares;
  for (std::size_t round = 0; round < hidden.size(); ++round) {
    shares.push_back(hidden[round].profiled / std::max(copy_time[round].profiled, 1.0));
  }
  return {.metric = "copy time hidden",
          .unit = "share",
          .baseline = hidden.front().baseline / std::max(copy_time.front().baseline, 1.0),
          .profiled = median(shares),
          .rounds = static_cast<int>(shares.size()),
          .source = measured ? "recorder" : "inferred"};
}

}  // namespace

Finding detect_overlap_loss(const Comparison& comparison) {
  auto [finding, bursts] = judge_overlap(comparison, copy_overlap);
  if (bursts.empty()) {
    return finding;
  }
  if (finding.status == Status::found) {
    finding.summary =
        comparison.blocked.blocks_anything_in(*bursts.front()->example)
            ? "Copies no longer overlap other work: calls wait for their work, so the next is "
              "never queued."
            : "Copies no longer overlap other work, although both are queued.";
    finding.advice = advice_for(FindingKind::overlap_loss, comparison.profiler);
  } else if (finding.status == Status::ruled_out) {
    finding.summary = "No time is lost to copies waiting for other streams.";
  }
  add_evidence(finding, hidden_share(bursts));
  add_evidence(finding, span_evidence(comparison, bursts));
  return finding;
}

}  // namespace cuperturb
