// Copies that were hidden behind other work now add to the time.
#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/lost_overlap.hpp"
#include "analysis/model/lists.hpp"

namespace cuperturb {
namespace {

// The canary makes no copies, so only blocked calls and added waits speak here.
Obstacle obstacle_to_hidden_copies(const Comparison& comparison, const MatchedBurst& burst) {
  if (comparison.blocked.blocks_anything_in(*burst.example) || has_added_waits(burst)) {
    return Obstacle::present;
  }
  return comparison.blocked.may_block_in(*burst.example) ? Obstacle::unknown : Obstacle::absent;
}

constexpr OverlapKind copy_overlap{
    .nothing_to_lose = Reason::copies_never_overlap,
    .subject = Reason::time_with_hidden_copies,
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
  std::vector<double> shares(hidden.size());
  std::ranges::transform(hidden, copy_time, shares.begin(), [](Paired part, Paired all) {
    return part.profiled / std::max(all.profiled, 1.0);
  });
  return {.metric = "copy time hidden",
          .unit = "share",
          .baseline = hidden.front().baseline / std::max(copy_time.front().baseline, 1.0),
          .profiled = median(shares),
          .rounds = static_cast<int>(shares.size()),
          .source = measured ? "recorder" : "inferred"};
}

Verdict judge_overlap_loss(const Comparison& comparison) {
  if (comparison.resolution == Resolution::totals) {
    return judge_overlap_totals(comparison.before(), comparison.after(), comparison.threshold());
  }
  auto [verdict, bursts] = judge_overlap(comparison, copy_overlap);
  if (bursts.empty()) {
    return verdict;
  }
  if (verdict.status == Status::found &&
      comparison.blocked.blocks_anything_in(*bursts.front()->example)) {
    verdict.reason = Reason::copies_never_queued;
  } else if (verdict.status == Status::found && has_added_waits(*bursts.front())) {
    verdict.reason = {Reason::copies_run_alone, explain_added_waits(comparison, verdict)};
  }
  add_evidence(verdict, hidden_share(bursts));
  add_evidence(verdict, span_evidence(comparison, bursts));
  return verdict;
}

}  // namespace

constexpr Check overlap_loss_check{
    .kind = FindingKind::overlap_loss,
    .judge = judge_overlap_loss,
    .needs = Needs::matched_bursts,
    .works_on = on_totals,
    .wording = {.deed = "stops copies from overlapping",
                .state = "copies no longer overlap",
                .letter = 'O',
                .found = "Copies no longer overlap other work, although both are queued.",
                .ruled_out = "No time is lost to copies waiting for other streams.",
                .advice = "Turn off any setting that waits after each call, and check that the "
                          "profiler does not set CUDA_LAUNCH_BLOCKING."}};

}  // namespace cuperturb
