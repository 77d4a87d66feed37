#include "analysis/checks/lost_overlap.hpp"

#include <algorithm>

namespace cuperturb {
namespace {

// Overlap below this fraction of the threshold, over all bursts, is an accident of timing.
constexpr double negligible = 0.1;
// A burst that grows this much is stuck, as when kernels that wait for each other run in turn.
constexpr double stall_factor = 10;
constexpr double same_within_error = 0.95;
// Launch cost is estimated from a sample of the calls.
constexpr double launch_cost_allowance = 1.5;

constexpr int fewest_rounds_for_a_test = 5;

bool stalls(const BurstRound& round) {
  return round.profiled.span > stall_factor * round.baseline.span;
}

class LossEstimator {
 public:
  LossEstimator(const Comparison& comparison, const OverlapKind& kind, const MatchedBurst& burst)
      : kind_(kind), burst_(burst), baseline_(burst), obstacle_(kind.obstacle(comparison, burst)) {}

  [[nodiscard]] Loss in(const BurstRound& round) const {
    if (obstacle_ == Obstacle::disproved) {
      return {};
    }
    Loss loss = estimate(round);
    if (stalls(round) && obstacle_ != Obstacle::absent) {
      loss.possible = round.growth();
    }
    // Rounds that are faster by chance must offset the slower ones, or noise adds up to a loss.
    return {std::max(std::min(0.0, round.growth()), loss.certain), std::max(0.0, loss.possible)};
  }

 private:
  [[nodiscard]] Loss estimate(const BurstRound& round) const {
    const double growth = round.growth();
    if (round.profiled_gpu) {
      const double seen = std::min(growth, kind_.seen_lost(baseline_, *round.profiled_gpu));
      if (obstacle_ == Obstacle::present) {
        return {seen, seen};
      }
      if (const auto loss = from_time_held_back(round, seen)) {
        return *loss;
      }
    }
    const double at_most = std::min(growth, kind_.at_stake(baseline_));
    if (obstacle_ == Obstacle::present) {
      return {std::min(at_most, growth - kind_.rival_stake(baseline_)), at_most};
    }
    if (obstacle_ == Obstacle::unknown) {
      return {0, at_most};
    }
    // Growth that slower launches explain, with no longer wait at the end, is the host's.
    const double slower_launches =
        std::max(0.0, round.profiled.launching - round.baseline.launching);
    return {0, std::min(at_most, std::max(round.profiled.waiting - round.baseline.waiting,
                                          growth - launch_cost_allowance * slower_launches))};
  }

  /// Work that was submitted and not started has been held back; work that a slow host had not yet
  /// submitted has not. It counts only beyond what every reference run shows.
  [[nodiscard]] std::optional<Loss> from_time_held_back(const BurstRound& round,
                                                        double seen) const {
    const GpuTimes& own = *round.profiled_gpu;
    Loss loss{seen, seen};
    for (const GpuTimes& reference : burst_.references) {
      if (!own.held_back_known || !reference.held_back_known) {
        return std::nullopt;
      }
      // A dependent launch that no longer starts early is held back too, if the host waits for it.
      const double no_longer_early = std::min(reference.in_stream_overlap - own.in_stream_overlap,
                                              round.profiled.waiting - round.baseline.waiting);
      loss.possible = std::min(
          loss.possible, own.held_back - reference.held_back + std::max(0.0, no_longer_early));
      loss.certain = std::min(
          {loss.certain, loss.possible, kind_.hidden_time(reference) - kind_.hidden_time(own)});
    }
    return loss;
  }

  const OverlapKind& kind_;
  const MatchedBurst& burst_;
  BaselineOverlap baseline_;
  Obstacle obstacle_;
};

Bursts bursts_with_overlap(const Comparison& comparison, const OverlapKind& kind) {
  const double threshold = comparison.rule.threshold;
  const double total_span = comparison.match.total_span();
  Bursts chosen;
  Bursts stalled;
  double at_stake = 0;
  for (const MatchedBurst& burst : comparison.match.bursts) {
    const double stake = kind.at_stake(BaselineOverlap(burst));
    // A burst that runs once is a warm-up, unless it weighs on the whole program.
    const double measure = burst.repeats > 1 ? burst.span : total_span;
    if (stake > 0 && stake >= threshold * measure) {
      chosen.push_back(&burst);
      at_stake += burst.repeats * stake;
    }
    if (stake > 0 && std::all_of(burst.rounds.begin(), burst.rounds.end(), stalls)) {
      stalled.push_back(&burst);
    }
  }
  return at_stake > negligible * threshold * total_span ? chosen : stalled;
}

Bursts those_losing(const Comparison& comparison, const OverlapKind& kind, const Bursts& bursts) {
  Bursts losing;
  for (const MatchedBurst* burst : bursts) {
    const LossEstimator estimator(comparison, kind, *burst);
    const auto hits = std::count_if(burst->rounds.begin(), burst->rounds.end(), [&](auto& round) {
      return estimator.in(round).certain > comparison.rule.threshold * round.baseline.span;
    });
    if (repeats(hits, burst->rounds.size())) {
      losing.push_back(burst);
    }
  }
  return losing;
}

std::optional<BurstPicture> picture_of(const Bursts& bursts) {
  const MatchedBurst& largest = most_grown(bursts);
  if (largest.reference_example->lanes.empty() || largest.profiled_example->lanes.empty() ||
      !largest.has_own_timeline()) {
    return std::nullopt;
  }
  return BurstPicture{largest.reference_example->lanes, largest.profiled_example->lanes};
}

}  // namespace

BaselineOverlap::BaselineOverlap(const MatchedBurst& burst) {
  const GpuTimes reference = burst.mean_reference().value_or(GpuTimes{});
  kernel_time = reference.kernel_time;
  kernel_busy = reference.kernel_busy;
  copy_time = reference.copy_time;
  hidden_copy_time = reference.hidden_copy_time;
  if (reference.has_parallel_paths) {
    inferred = burst.span < same_within_error * kernel_busy;
    kernel_busy = std::min(kernel_busy, burst.span);
    hidden_copy_time = std::max(hidden_copy_time, kernel_busy + copy_time - burst.span);
  }
}

OverlapVerdict judge_overlap(const Comparison& comparison, const OverlapKind& kind) {
  const Bursts bursts = bursts_with_overlap(comparison, kind);
  const auto decide_on = [&](double Loss::*bound) {
    return decide_on_loss(comparison, bursts, [&](auto& burst, auto& round) {
      return LossEstimator(comparison, kind, burst).in(round).*bound;
    });
  };
  const Decision certain = decide_on(&Loss::certain);
  const Decision possible = decide_on(&Loss::possible);
  const double enough = 1 + comparison.rule.threshold;
  const Bursts losing = those_losing(comparison, kind, bursts);
  // The evidence is structural, so a single pair gives a verdict, which the report marks
  // provisional.
  const bool single = certain.rounds == 1;

  // A second pair must not undo that: over so few, the stricter interval is too wide for anything.
  const bool is_plain = single ? certain.ratio > enough
                               : certain.rounds < fewest_rounds_for_a_test && certain.low > enough;

  if (!losing.empty() && (certain.increase == Status::found || is_plain)) {
    Finding finding = found("", "");
    finding.program_cost = program_cost(comparison, *certain.profiled - *certain.baseline);
    finding.picture = picture_of(losing);
    finding.place = place_of(losing);
    return {finding, losing};
  }
  if (!reference_covers_bursts(comparison)) {
    return {without_reference(comparison), {}};
  }
  if (bursts.empty()) {
    return {not_applicable(kind.nothing_to_lose), {}};
  }
  if (possible.increase == Status::ruled_out || (single && possible.ratio < enough)) {
    return {ruled_out(""), bursts};
  }
  if (possible.increase == Status::found && certain.increase == Status::ruled_out) {
    return {lacking_evidence("bursts that overlap take longer, but nothing shows why",
                             "Look for overlap in the profiler's own timeline."),
            bursts};
  }
  return {too_noisy(kind.subject, possible), bursts};
}

}  // namespace cuperturb
