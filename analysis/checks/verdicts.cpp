#include "analysis/checks/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/report/wording.hpp"

namespace cuperturb {

Finding found(std::string summary, std::string advice) {
  return {.status = Status::found, .summary = std::move(summary), .advice = std::move(advice)};
}

Finding ruled_out(std::string summary) {
  return {.status = Status::ruled_out, .summary = std::move(summary)};
}

Finding not_applicable(std::string summary) {
  return {.status = Status::not_applicable, .summary = std::move(summary)};
}

Finding lacking_evidence(const std::string& reason, std::string advice) {
  return {.status = Status::inconclusive,
          .summary = "Cannot tell: " + reason + ".",
          .advice = std::move(advice)};
}

Finding too_noisy(const std::string& subject, const Decision& decision) {
  Finding finding =
      decision.rounds < 2
          ? lacking_evidence("one pair of runs cannot show how much the figures vary",
                             "Run more rounds: leave out --quick.")
          : lacking_evidence(fmt::format("{} changes by {} over {}", subject, change_text(decision),
                                         counted(decision.rounds, "round")),
                             "Run more rounds (--max-runs), quieten the machine or raise "
                             "--threshold.");
  finding.needs_more_rounds = true;
  return finding;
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

void add_evidence(Finding& finding, const std::optional<Evidence>& evidence) {
  if (evidence && evidence->rounds > 0) {
    finding.evidence.push_back(*evidence);
  }
}

std::string change_text(const Decision& decision) {
  const double ratio = decision.ratio.value_or(1);
  return decision.low && decision.high ? change_text(ratio, *decision.low, *decision.high)
                                       : change_text(ratio);
}

bool have_own_timeline(const Bursts& bursts) {
  return std::all_of(bursts.begin(), bursts.end(),
                     [](auto* burst) { return burst->has_own_timeline(); });
}

std::vector<Paired> sum_by_round(const Bursts& bursts, const BurstFigure& baseline,
                                 const BurstFigure& profiled) {
  std::vector<Paired> sums(bursts.empty() ? 0 : bursts.front()->rounds.size());
  for (const MatchedBurst* burst : bursts) {
    for (std::size_t round = 0; round < sums.size(); ++round) {
      sums[round].baseline += burst->repeats * baseline(*burst, burst->rounds[round]);
      sums[round].profiled += burst->repeats * profiled(*burst, burst->rounds[round]);
    }
  }
  return sums;
}

Decision decide_on_loss(const Comparison& comparison, const Bursts& bursts,
                        const BurstFigure& lost) {
  const auto span = [](const MatchedBurst&, const BurstRound& round) {
    return round.baseline.span;
  };
  const auto span_with_loss = [&lost](const MatchedBurst& burst, const BurstRound& round) {
    return round.baseline.span + lost(burst, round);
  };
  return decide(sum_by_round(bursts, span, span_with_loss), comparison.rule);
}

Evidence span_evidence(const Comparison& comparison, const Bursts& bursts) {
  double repeats = 0;
  for (const MatchedBurst* burst : bursts) {
    repeats += burst->repeats;
  }
  const auto spans = sum_by_round(
      bursts, [repeats](auto&, const BurstRound& round) { return round.baseline.span / repeats; },
      [repeats](auto&, const BurstRound& round) { return round.profiled.span / repeats; });
  return evidence_from(decide(spans, comparison.rule), "burst of GPU work", "ns", "witness");
}

bool reference_covers_bursts(const Comparison& comparison) {
  double uncovered = 0;
  for (const MatchedBurst& burst : comparison.match.bursts) {
    uncovered += burst.references.empty() ? burst.repeats * burst.span : 0;
  }
  return uncovered <= comparison.rule.threshold * comparison.match.total_span();
}

Finding without_reference(const Comparison& comparison) {
  Bursts all;
  for (const MatchedBurst& burst : comparison.match.bursts) {
    all.push_back(&burst);
  }
  const Decision growth = decide_on_loss(
      comparison, all, [](auto&, const BurstRound& round) { return round.growth(); });
  return growth.increase == Status::ruled_out
             ? ruled_out("No burst of GPU work takes longer.")
             : lacking_evidence(
                   "no reference timeline shows what the GPU does without the profiler",
                   "See any warnings, and run 'cuperturb doctor'.");
}

const MatchedBurst& most_grown(const Bursts& bursts) {
  const auto growth = [](const MatchedBurst* burst) {
    double sum = 0;
    for (const BurstRound& round : burst->rounds) {
      sum += burst->repeats * round.growth();
    }
    return sum;
  };
  return **std::max_element(bursts.begin(), bursts.end(),
                            [&growth](auto* a, auto* b) { return growth(a) < growth(b); });
}

Place place_of(const Bursts& bursts) {
  const MatchedBurst& burst = most_grown(bursts);
  // Only a traced run knows the NVTX range and which kernel is longest.
  Place place =
      (burst.reference_example != nullptr ? burst.reference_example : burst.example)->place;
  place.call.clear();
  return place;
}

std::optional<double> program_cost(const Comparison& comparison, double lost_ns) {
  const auto program = decide(comparison.program_times(), comparison.rule).baseline;
  return program ? std::optional(lost_ns / *program) : std::nullopt;
}

}  // namespace cuperturb
