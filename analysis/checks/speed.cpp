#include "analysis/checks/speed.hpp"

#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/lost_overlap.hpp"
#include "analysis/checks/match/burst_match.hpp"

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

std::vector<Paired> step_times(const MatchedBurst& step) {
  return transformed(step.rounds, [](const BurstRound& round) {
    return Paired{round.baseline.span, round.profiled.span, {}, round.noise};
  });
}

/// Warm-up decides nothing. What follows it does, so that no time hides between the steps.
void add_steps(std::vector<SpeedMeasure>& measures, const Comparison& comparison) {
  const std::vector<MatchedBurst>& steps = comparison.step_units.bursts;
  for (std::size_t loop = 0; loop < steps.size(); ++loop) {
    const bool is_masked = comparison.steps.loops[loop].is_masked;
    const Reason subject = is_masked                     ? Reason::step_beside_main
                           : comparison.steps.has_window ? Reason::step_in_window
                                                         : Reason::a_step;
    measures.push_back(measure_of(comparison, subject, step_times(steps[loop]),
                                  metric_of_loop(step_metric, loop), "ns", "witness"));
    measures.back().decides = loop == 0 || is_masked;
    measures.back().repeats = steps[loop].repeats;
  }
  if (!comparison.is_of_traces() && !comparison.arms.pairs.front().baseline->load_ns) {
    measures.push_back(measure_of(comparison, Reason::time_after_warm_up,
                                  comparison.settled_times(), "after warm-up", "ns", "witness"));
    Decision& all = measures.back().decision;
    measures.back().decides = all.rounds > 0;
    // One pair gives it no interval, so it only must not contradict the step.
    if (all.rounds == 1) {
      all.increase = all.ratio > 1 + comparison.threshold() ? all.increase : Status::ruled_out;
      all.decrease = all.ratio < 1 - comparison.threshold() ? all.decrease : Status::ruled_out;
    }
  }
}

void add_printed_metric(std::vector<SpeedMeasure>& measures, const Comparison& comparison,
                        std::size_t index) {
  const Metric& metric = comparison.metrics[index];
  const auto add = [&](Reason subject, std::vector<Paired> values, const std::string& name) {
    SpeedMeasure& measure = measures.emplace_back(
        measure_of(comparison, {subject, metric.name}, std::move(values), name, "", "program"));
    measure.higher_is_better = metric.higher_is_better;
    measure.if_absent = Reason::metric_unmatched;
    measure.repeats = 0;
  };
  add(Reason::printed_metric, printed_values(comparison, index), metric.name);
  if (auto window = printed_window(comparison, index);
      !window.empty() && !comparison.steps.has_window) {
    add(Reason::metric_in_window, std::move(window), metric.name + ", in a window");
  }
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

Status status_in(const SpeedMeasure& measure, Speed way) {
  return measure.decides ? status_of_speed(measure.decision, way, measure.higher_is_better)
                         : Status::not_applicable;
}

Verdict verdict_on_speed(const Comparison& comparison, const std::vector<SpeedMeasure>& measures,
                         Speed direction) {
  const auto found_with = [&measures](Speed way) {
    return std::ranges::find(measures, Status::found,
                             [way](auto& each) { return status_in(each, way); });
  };
  if (const auto changed = found_with(direction); changed != measures.end()) {
    Verdict verdict = found({Reason::described, changed->subject, changed->decision.change()});
    const SpeedMeasure& timed = changed->repeats > 0 ? *changed : measures.front();
    const Decision& time = timed.decision;
    if (comparison.is_of_traces() && comparison.steps.loops.empty()) {
      verdict.reason = {
          direction == Speed::slower ? Reason::same_work_slower : Reason::same_work_faster,
          time.profiled.value_or(0), time.baseline.value_or(0)};
    }
    if (const auto program = comparison.decide(comparison.settled_times()).baseline;
        program && time.ratio) {
      verdict.program_cost = timed.repeats * (*time.profiled - *time.baseline) / *program;
    }
    return verdict;
  }
  // One that has grown much says best what is open.
  const auto open = std::ranges::max_element(measures, {}, [direction](const SpeedMeasure& each) {
    return std::pair(status_in(each, direction) == Status::inconclusive,
                     each.decision.ratio > 1 + thresholds.large_effect);
  });
  const Speed opposite = direction == Speed::slower ? Speed::faster : Speed::slower;
  // Few pairs cannot prove that nothing else changed, but they may show which way the program did.
  if (status_in(*open, direction) != Status::inconclusive ||
      ((open->decision.rounds == 1 || measures.front().decision.by_prior) &&
       !comparison.steps.loops.empty() && found_with(opposite) != measures.end())) {
    return ruled_out({!comparison.is_of_traces()   ? Reason::described
                      : direction == Speed::slower ? Reason::same_work_no_slower
                                                   : Reason::same_work_no_faster,
                      comparison.threshold()});
  }
  return open->decision.rounds > 0 ? too_noisy(open->subject, open->decision)
                                   : lacking_evidence({open->if_absent, open->subject});
}

}  // namespace

Decision decide_on_step(const Comparison& comparison, const MatchedBurst& step) {
  return comparison.decide(step_times(step));
}

std::string metric_of_loop(const std::string& metric, std::size_t loop) {
  return loop == 0 ? metric : metric + ", loop " + std::to_string(loop + 1);
}

std::vector<SpeedMeasure> speed_measures(const Comparison& comparison) {
  std::vector<SpeedMeasure> measures;
  const bool has_steps = !comparison.steps.loops.empty();
  if (has_steps) {
    add_steps(measures, comparison);
  }
  measures.push_back(comparison.is_of_traces() ? time_of_traces(comparison)
                                               : time_of_runs(comparison));
  // Between traces, bursts stand for the time that the steps do not cover.
  measures.back().decides =
      !has_steps ||
      (comparison.is_of_traces() ? !comparison.step_units.covers_program
                                 : comparison.arms.pairs.front().baseline->load_ns.has_value());
  for (std::size_t index = 0; index < comparison.metrics.size(); ++index) {
    add_printed_metric(measures, comparison, index);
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
  // Readers of the JSON find the program's time first, with steps or without.
  std::ranges::stable_partition(verdict.evidence,
                                [](auto& each) { return each.metric == program_time_metric; });
  return verdict;
}

}  // namespace cuperturb
