#include "analysis/checks/speed.hpp"

#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/lost_overlap.hpp"
#include "analysis/checks/match/same_work.hpp"

namespace cuperturb {
namespace {

SpeedMeasure measure_of(const Comparison& comparison, Message subject, std::vector<Paired> values,
                        const std::string& metric, const char* unit, const char* source) {
  const Decision decision = comparison.decide(values);
  return {std::move(subject), std::move(values), decision,
          evidence_from(decision, metric, unit, source)};
}

SpeedMeasure time_of_runs(const Comparison& comparison) {
  const bool has_client =
      comparison.holds_in_all_pairs([](const Sample& run) { return run.load_ns.has_value(); });
  const bool is_witnessed = comparison.holds_in_all_pairs(
      [](const Sample& run) { return run.presence == Presence::witnessed; });
  const bool is_stopped = comparison.has_stopped_runs();
  const bool by_work = comparison.timed_by_gpu_work();
  SpeedMeasure measure = measure_of(comparison,
                                    has_client   ? Reason::time_of_client
                                    : is_stopped ? Reason::time_of_common_work
                                    : by_work    ? Reason::time_at_work
                                                 : Reason::time_of_process,
                                    comparison.program_times(), program_time_metric, "ns",
                                    is_witnessed && !has_client ? "witness" : "supervisor");
  measure.if_absent = is_stopped ? Reason::no_common_progress
                      : by_work  ? Reason::window_edges_unknown
                                 : Reason::too_short_to_time;
  return measure;
}

/// Traces begin and end anywhere, so only the work that both have is timed.
SpeedMeasure time_of_traces(const Comparison& comparison) {
  const BurstMatch& match = comparison.match;
  const bool by_bursts = comparison.resolution == Resolution::calls;
  // In a sum, what happens only once weighs more in the shorter trace.
  const bool is_comparable =
      match.covers_program &&
      !(match.is_scaled &&
        differ_in_length(comparison.before(), comparison.after(), comparison.threshold()));
  std::vector<Paired> times = comparison.program_times();
  if (by_bursts) {
    times = sum_by_round(
        all_bursts(match), [](auto&, const BurstRound& round) { return round.baseline.span; },
        [](auto&, const BurstRound& round) { return round.profiled.span; });
  }
  SpeedMeasure measure = measure_of(
      comparison, Reason::time_of_same_work, is_comparable ? times : std::vector<Paired>{},
      by_bursts ? "time in bursts" : program_time_metric, "ns", "witness");
  measure.if_absent = Reason::other_stretch;
  return measure;
}

SpeedMeasure printed_metric(const Comparison& comparison, std::size_t index) {
  const Metric& metric = comparison.metrics[index];
  SpeedMeasure measure = measure_of(
      comparison, {Reason::printed_metric, metric.name},
      comparison.paired([index](const Sample& run) { return run.metrics.at(index).value_or(0); }),
      metric.name, "", "program");
  measure.higher_is_better = metric.higher_is_better;
  measure.if_absent = Reason::metric_unmatched;
  return measure;
}

/// One pair cannot tell a change of speed from noise, but lost overlap is no noise.
void credit_overlap(const Comparison& comparison, Decision& time) {
  if (time.rounds != 1) {
    return;
  }
  double lost = 0;
  for (const Check* check : {&serialization_check, &overlap_loss_check}) {
    if ((check->works_on & static_cast<unsigned>(comparison.resolution)) != 0) {
      lost += check->judge(comparison).program_cost.value_or(0);
    }
  }
  if (std::min(time.change().value - 1, lost) > comparison.threshold()) {
    time.increase = Status::found;
    time.decrease = Status::ruled_out;
  } else if (time.ratio < 1 && comparison.resolution == Resolution::totals &&
             judge_overlap_totals(comparison.after(), comparison.before(), comparison.threshold())
                     .status == Status::found) {
    time.increase = Status::ruled_out;
    time.decrease = Status::found;
  }
}

Verdict verdict_on_speed(const Comparison& comparison, const std::vector<SpeedMeasure>& measures,
                         Speed direction) {
  const auto first_with = [&](Status status) {
    return std::ranges::find(measures, status, [direction](const SpeedMeasure& measure) {
      return (direction == Speed::slower) != measure.higher_is_better ? measure.decision.increase
                                                                      : measure.decision.decrease;
    });
  };
  if (const auto changed = first_with(Status::found); changed != measures.end()) {
    Verdict verdict = found({Reason::described, changed->subject, changed->decision.change()});
    const Decision& time = measures.front().decision;
    if (comparison.is_of_traces()) {
      verdict.reason = {
          direction == Speed::slower ? Reason::same_work_slower : Reason::same_work_faster,
          time.profiled.value_or(0), time.baseline.value_or(0)};
    }
    if (const auto program = comparison.decide(comparison.program_times()).baseline;
        program && time.ratio) {
      verdict.program_cost = (*time.profiled - *time.baseline) / *program;
    }
    return verdict;
  }
  const auto open = first_with(Status::inconclusive);
  if (open == measures.end()) {
    return ruled_out({!comparison.is_of_traces()   ? Reason::described
                      : direction == Speed::slower ? Reason::same_work_no_slower
                                                   : Reason::same_work_no_faster,
                      comparison.threshold()});
  }
  return open->decision.rounds > 0 ? too_noisy(open->subject, open->decision)
                                   : lacking_evidence({open->if_absent, open->subject});
}

}  // namespace

std::vector<SpeedMeasure> speed_measures(const Comparison& comparison) {
  std::vector<SpeedMeasure> measures{comparison.is_of_traces() ? time_of_traces(comparison)
                                                               : time_of_runs(comparison)};
  for (std::size_t index = 0; index < comparison.metrics.size(); ++index) {
    measures.push_back(printed_metric(comparison, index));
  }
  return measures;
}

Verdict judge_speed(const Comparison& comparison, Speed direction) {
  std::vector<SpeedMeasure> measures = speed_measures(comparison);
  credit_overlap(comparison, measures.front().decision);
  Verdict verdict = verdict_on_speed(comparison, measures, direction);
  for (const SpeedMeasure& measure : measures) {
    add_evidence(verdict, measure.evidence);
  }
  return verdict;
}

}  // namespace cuperturb
