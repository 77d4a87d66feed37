#include "analysis/checks/verdicts.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/model/thresholds.hpp"

namespace cuperturb {

Verdict too_noisy(Message subject, const Decision& decision) {
  Verdict verdict =
      lacking_rounds({decision.doubt, std::move(subject), decision.change(), decision.rounds});
  verdict.may_matter = decision.is_suspect || decision.high.value_or(decision.change().value) >
                                                  1 + thresholds.large_effect;
  return verdict;
}

Evidence evidence_from(const Decision& decision, std::string metric, std::string unit,
                       std::string source) {
  return {.metric = std::move(metric),
          .unit = std::move(unit),
          .baseline = decision.baseline,
          .profiled = decision.profiled,
          .ratio = decision.ratio,
          .low = decision.low,
          .high = decision.high,
          .rounds = decision.rounds,
          .source = std::move(source)};
}

Evidence tally_evidence(std::string metric, std::string unit, Paired hits, Paired times,
                        std::string source) {
  const bool is_share = unit == "share";
  const auto text = [](double some, double all) {
    return std::to_string(std::lround(some)) + " of " + std::to_string(std::lround(all));
  };
  return {.metric = std::move(metric),
          .unit = std::move(unit),
          .baseline = hits.baseline / (is_share ? times.baseline : 1),
          .profiled = hits.profiled / (is_share ? times.profiled : 1),
          .rounds = static_cast<int>(times.profiled),
          .source = std::move(source),
          .baseline_text = text(hits.baseline, times.baseline),
          .profiled_text = text(hits.profiled, times.profiled)};
}

void add_evidence(Verdict& verdict, const std::optional<Evidence>& evidence) {
  if (evidence && evidence->rounds > 0) {
    verdict.evidence.push_back(*evidence);
  }
}

Bursts bursts_that(const BurstMatch& match, const std::function<bool(const MatchedBurst&)>& test) {
  Bursts bursts;
  for (const MatchedBurst& burst : match.bursts) {
    if (test(burst)) {
      bursts.push_back(&burst);
    }
  }
  return bursts;
}

double span_of(const Bursts& bursts) {
  double span = 0;
  for (const MatchedBurst* burst : bursts) {
    span += burst->repeats * burst->span;
  }
  return span;
}

bool have_own_timeline(const Bursts& bursts) {
  return std::ranges::all_of(bursts, &MatchedBurst::has_own_timeline);
}

std::vector<Paired> sum_by_round(const Bursts& bursts, const BurstFigure& baseline,
                                 const BurstFigure& profiled) {
  std::vector<Paired> sums(bursts.empty() ? 0 : bursts.front()->rounds.size());
  for (const MatchedBurst* burst : bursts) {
    for (std::size_t round = 0; round < sums.size(); ++round) {
      sums[round].baseline += burst->repeats * baseline(*burst, burst->rounds[round]);
      sums[round].profiled += burst->repeats * profiled(*burst, burst->rounds[round]);
      sums[round].noise = bursts.front()->rounds[round].noise;
    }
  }
  return sums;
}

Decision decide_on_loss(const Comparison& comparison, const Bursts& bursts, const BurstFigure& lost,
                        Quantity quantity, const BurstFigure& part) {
  std::vector<Paired> spans = sum_by_round(
      bursts, [](auto&, const BurstRound& round) { return round.baseline.span; },
      [&lost](const MatchedBurst& burst, const BurstRound& round) {
        return round.baseline.span + lost(burst, round);
      });
  const std::vector<Paired> parts = part ? sum_by_round(bursts, part, part) : std::vector<Paired>{};
  for (std::size_t round = 0; round < parts.size(); ++round) {
    spans[round].part = parts[round].baseline;
  }
  return comparison.decide(spans, quantity);
}

Evidence span_evidence(const Comparison& comparison, const Bursts& bursts) {
  double repeats = 0;
  for (const MatchedBurst* burst : bursts) {
    repeats += burst->repeats;
  }
  const auto spans = sum_by_round(
      bursts, [repeats](auto&, const BurstRound& round) { return round.baseline.span / repeats; },
      [repeats](auto&, const BurstRound& round) { return round.profiled.span / repeats; });
  return evidence_from(comparison.decide(spans),
                       bursts.front()->is_a_step ? step_metric : "burst of GPU work", "ns",
                       "witness");
}

bool reference_covers(const Comparison& comparison, const Bursts& bursts) {
  Bursts unseen = bursts;
  std::erase_if(unseen, [](const MatchedBurst* burst) { return !burst->references.empty(); });
  return span_of(unseen) <= comparison.threshold() * span_of(bursts);
}

Verdict without_reference(const Comparison& comparison) {
  const auto stays = [&comparison](const BurstMatch& match) {
    return decide_on_loss(comparison, all_bursts(match), growth_of).increase == Status::ruled_out;
  };
  return stays(comparison.match) ||
                 (comparison.step_units.covers_program && stays(comparison.step_units))
             ? ruled_out(Reason::no_burst_grows)
             : lacking_evidence(Reason::no_reference);
}

const MatchedBurst& most_grown(const Bursts& bursts) {
  return *std::ranges::max(bursts, {}, [](const MatchedBurst* burst) {
    double sum = 0;
    for (const BurstRound& round : burst->rounds) {
      sum += burst->repeats * round.growth();
    }
    return sum;
  });
}

void locate(Verdict& verdict, const Comparison& comparison, const Bursts& bursts,
            const Decision& loss) {
  const MatchedBurst& burst = most_grown(bursts);
  // Only a traced run knows the NVTX range and which kernel is longest.
  verdict.place =
      (burst.reference_example != nullptr ? burst.reference_example : burst.example)->place;
  verdict.place.call.clear();
  verdict.program_cost = program_cost(comparison, loss);
  // Bursts repeat in warm-up too, which the program's time leaves out. Among processes that work at
  // once, that time is only the longest one's.
  if (const auto whole = comparison.decide(comparison.settled_times()).ratio;
      whole > 1 && verdict.program_cost && !burst.is_a_step && !comparison.steps.loops.empty() &&
      comparison.arms.pairs.front().baseline->gpu.side_loops.empty()) {
    verdict.program_cost = std::min(*verdict.program_cost, *whole - 1);
  }
}

std::optional<double> program_cost(const Comparison& comparison, const Decision& loss) {
  const auto program = comparison.decide(comparison.settled_times()).baseline;
  const double lost = std::max(0.0, loss.profiled.value_or(0) - loss.baseline.value_or(0));
  return program ? std::optional(lost / *program) : std::nullopt;
}

}  // namespace cuperturb
