#include "analysis/checks/lost_overlap.hpp"

#include <algorithm>

#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

bool stalls(const BurstRound& round) {
  return round.profiled.span > thresholds.stall_factor * round.baseline.span;
}

/// Growth that slower launches explain, with no longer wait at the end, is the host's.
double growth_beyond_launches(const BurstRound& round) {
  const double slower_launches = std::max(0.0, round.profiled.launching - round.baseline.launching);
  return std::max(round.profiled.waiting - round.baseline.waiting,
                  round.growth() - (1 + thresholds.launch_cost_error) * slower_launches);
}

/// Without a reference it is not known what overlap there was. But none is lost where nothing
/// stands in its way, and either the host explains the growth or the profiler's own trace shows
/// that work starts as soon as it is submitted.
Verdict judge_without_reference(const Comparison& comparison, const OverlapKind& kind) {
  const auto at_most = [&](const MatchedBurst& burst, const BurstRound& round) {
    double lost = round.growth();
    if (kind.obstacle(comparison, burst) == Obstacle::absent) {
      const auto& own = round.profiled_gpu;
      lost = std::min({lost, growth_beyond_launches(round),
                       own && own->held_back_known ? own->held_back : lost});
    }
    return std::max(0.0, lost);
  };
  const bool is_cleared =
      !comparison.is_of_traces() && comparison.canary.plain.clears_profiler() &&
      decide_on_loss(comparison, all_bursts(comparison.match), at_most, Quantity::overlap)
              .increase == Status::ruled_out;
  return is_cleared ? ruled_out(Reason::nothing_held_back) : without_reference(comparison);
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
    return {0, std::min(at_most, growth_beyond_launches(round))};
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
  const double threshold = comparison.threshold();
  const double total_span = span_of(all_bursts(comparison.match));
  Bursts chosen;
  Bursts stalled;
  double at_stake = 0;
  for (const MatchedBurst& burst : comparison.match.bursts) {
    const double stake = kind.at_stake(BaselineOverlap(burst));
    // In a burst that runs once, a little overlap is an accident, and warm-up is not judged.
    const bool counts = burst.repeats > 1 || stake >= threshold * total_span ||
                        (stake >= thresholds.real_overlap && !burst.is_warm_up);
    if (stake > 0 && counts && stake >= threshold * burst.span) {
      chosen.push_back(&burst);
      at_stake += burst.repeats * stake;
    }
    if (stake > 0 && std::all_of(burst.rounds.begin(), burst.rounds.end(), stalls)) {
      stalled.push_back(&burst);
    }
  }
  return at_stake > std::min(thresholds.real_overlap,
                             thresholds.accidental_overlap * threshold * total_span)
             ? chosen
             : stalled;
}

Bursts those_losing(const Comparison& comparison, const OverlapKind& kind, const Bursts& bursts) {
  Bursts losing;
  for (const MatchedBurst* burst : bursts) {
    const LossEstimator estimator(comparison, kind, *burst);
    const auto hits = std::count_if(burst->rounds.begin(), burst->rounds.end(), [&](auto& round) {
      return estimator.in(round).certain > comparison.threshold() * round.baseline.span;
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

OverlapVerdict judge_loss(const Comparison& comparison, const OverlapKind& kind) {
  const Bursts bursts = bursts_with_overlap(comparison, kind);
  const auto decide_on = [&](double Loss::*bound, Quantity quantity) {
    const auto lost = [&](auto& burst, auto& round) {
      return LossEstimator(comparison, kind, burst).in(round).*bound;
    };
    return decide_on_loss(comparison, bursts, lost, quantity);
  };
  const Decision certain = decide_on(&Loss::certain, Quantity::overlap);
  const Bursts losing = those_losing(comparison, kind, bursts);
  if (!losing.empty() && certain.increase == Status::found) {
    Verdict verdict = found();
    locate(verdict, comparison, losing, certain);
    verdict.picture = picture_of(losing);
    verdict.advice = comparison.blocked.advice;
    return {verdict, losing};
  }
  if (!reference_covers(comparison, all_bursts(comparison.match))) {
    return {judge_without_reference(comparison, kind), {}};
  }
  if (bursts.empty()) {
    return {not_applicable(kind.nothing_to_lose), {}};
  }
  if (decide_on(&Loss::possible, Quantity::overlap).increase == Status::ruled_out) {
    return {ruled_out(), bursts};
  }
  // Time that may or may not be lost overlap is as noisy as any other.
  const Decision possible = decide_on(&Loss::possible, Quantity::time);
  return {is_unexplained(certain, possible, comparison.threshold())
              ? lacking_evidence(Reason::overlap_unexplained)
              : too_noisy(kind.subject, possible),
          bursts};
}

/// Whether time that one trace hides is no longer hidden in the other, lost or not.
bool overlap_is_gone(const Comparison& comparison, const OverlapKind& kind) {
  const Decision gone = decide_on_loss(
      comparison, all_bursts(comparison.match),
      [&kind](const MatchedBurst& burst, const BurstRound& round) {
        return kind.hidden_time(burst.mean_reference().value_or(GpuTimes{})) -
               kind.hidden_time(round.profiled_gpu.value_or(GpuTimes{}));
      },
      Quantity::overlap);
  return gone.increase == Status::found;
}

}  // namespace

BaselineOverlap::BaselineOverlap(const MatchedBurst& burst) {
  const GpuTimes reference = burst.mean_reference().value_or(GpuTimes{});
  kernel_time = reference.kernel_time;
  kernel_busy = reference.kernel_busy;
  copy_time = reference.copy_time;
  hidden_copy_time = reference.hidden_copy_time;
  if (reference.has_parallel_paths) {
    inferred = burst.span < (1 - thresholds.span_error) * kernel_busy;
    kernel_busy = std::min(kernel_busy, burst.span);
    hidden_copy_time = std::max(hidden_copy_time, kernel_busy + copy_time - burst.span);
  }
}

bool has_added_waits(const MatchedBurst& burst) {
  return std::ranges::all_of(burst.rounds, [](const BurstRound& round) {
    const double most = (1 - thresholds.unmatched_share) * round.baseline.stream_changes;
    return most > 0 && round.baseline.stream_changes - round.profiled.stream_changes >= most &&
           round.profiled.waits - round.baseline.waits >= most;
  });
}

Message explain_added_waits(const Comparison& comparison, Verdict& verdict) {
  const RunPair& pair = comparison.arms.pairs.front();
  const Totals& plain = pair.baseline->gpu.totals;
  Evidence most{.metric = "",
                .unit = "count",
                .baseline = 0,
                .profiled = 0,
                .rounds = 1,
                .source = "witness"};
  for (const auto& [subject, totals] : pair.profiled->gpu.totals) {
    const auto before =
        static_cast<double>(plain.contains(subject) ? plain.at(subject).calls.count : 0);
    const auto after = static_cast<double>(totals.calls.count);
    if (subject.scope == Scope::call && subject.name.find("Synchronize") != std::string::npos &&
        after - before > most.profiled.value() - most.baseline.value()) {
      most.metric = subject.name;
      most.baseline = before;
      most.profiled = after;
    }
  }
  verdict.advice = Reason::stop_fencing;
  if (most.metric.empty()) {
    return Reason::waits_added;
  }
  add_evidence(verdict, most);
  return {Reason::waits_added_by, most.metric, most.profiled.value(), most.baseline.value()};
}

OverlapVerdict judge_overlap(const Comparison& comparison, const OverlapKind& kind) {
  OverlapVerdict judged = judge_loss(comparison, kind);
  const Status status = judged.verdict.status;
  if (!comparison.is_of_traces() || status == Status::not_applicable) {
    return judged;
  }
  const bool is_gone = overlap_is_gone(comparison, kind);
  if (comparison.differs_in_gpu() &&
      (status == Status::found ? !comparison.blocked.all_launches : is_gone)) {
    judged.verdict = lacking_evidence(Reason::other_gpu_has_less_room);
  } else if (status == Status::inconclusive || (status == Status::ruled_out && is_gone &&
                                                comparison.resolution != Resolution::calls)) {
    judged.verdict = lacking_evidence(Reason::held_or_late);
  }
  return judged;
}

}  // namespace cuperturb
