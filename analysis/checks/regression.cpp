#include "analysis/checks/regression.hpp"

#include <cmath>

#include "analysis/checks/speed.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

Reason sentence_on_figure(const JudgedChange& change) {
  const bool has_risen = change.evidence->ratio > 1;
  if (change.status == Status::inconclusive) {
    return !change.evidence->low ? Reason::figure_of_one_run
           : change.is_noise     ? Reason::figure_noisy
                                 : Reason::figure_suspect;
  }
  if (change.status == Status::ruled_out) {
    return Reason::figure_no_worse;
  }
  return change.names_its_place() ? (has_risen ? Reason::figure_slower : Reason::figure_faster)
                                  : (has_risen ? Reason::figure_risen : Reason::figure_fallen);
}

}  // namespace

JudgedChange judge_regression(const FigureKey& figure, const Decision& decision, double limit) {
  const MeasureTraits& traits = traits_of(figure.measure);
  const bool is_ratio = !figure.profiler.empty();
  JudgedChange change;
  change.figure = figure;
  change.subject = figure.subject();
  change.workload = figure.workload;
  change.profiler = figure.profiler;
  change.evidence =
      evidence_from(decision, change.subject, is_ratio ? "ratio" : traits.unit, traits.source);
  change.harm = (traits.higher_is_better ? -1 : 1) * std::log(decision.change().value);
  change.excess = change.harm - limit;
  change.status = status_of_speed(decision, Speed::slower, traits.higher_is_better);
  if (change.status == Status::found) {
    change.direction = Direction::worse;
  } else if (status_of_speed(decision, Speed::faster, traits.higher_is_better) == Status::found) {
    change.status = Status::found;
    change.direction = Direction::better;
  } else if (change.status == Status::inconclusive) {
    const bool is_suspect = decision.is_suspect && change.harm > 0;
    // Noise in a detail is excused, since the totals are judged too.
    const bool could_hide_much =
        figure.measure == Measure::program_time &&
        (!decision.high || *decision.high >= std::exp(limit) * (1 + thresholds.hidden_slowdown));
    change.is_noise = !is_suspect && !could_hide_much;
    change.remedy = is_suspect && decision.doubt == Reason::slowed_controls
                        ? Reason::examine_controls
                        : Reason::run_both_longer;
  }
  const Message movement{is_ratio                             ? Reason::moved_ratio
                         : figure.measure == Measure::overlap ? Reason::moved_count
                         : change.evidence->unit == "ns"      ? Reason::moved_time
                                                              : Reason::moved_number,
                         decision.baseline.value_or(0), decision.profiled.value_or(0),
                         decision.change()};
  change.sentences.emplace_back(sentence_on_figure(change), change.subject, movement);
  return change;
}

}  // namespace cuperturb
