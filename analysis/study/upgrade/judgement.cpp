#include "analysis/study/upgrade/judgement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

std::string amount_text(double value, const std::string& unit) {
  return unit == "ns"        ? duration_text(value)
         : unit == "ratio"   ? fmt::format("{:.2f}×", value)
         : unit == "kernels" ? fmt::format("{:.2f}", value)
                             : fmt::format("{:.4g}", value);
}

Evidence evidence_of(const Figure& figure) {
  const Shift& shift = figure.shift;
  const MeasureTraits& traits = traits_of(figure.key.measure);
  Evidence evidence{.metric = figure.key.subject(),
                    .unit = figure.key.profiler.empty() ? traits.unit : "ratio",
                    .baseline = shift.before,
                    .profiled = shift.before * std::exp(shift.size),
                    .ratio = std::exp(shift.size),
                    .rounds = static_cast<int>(shift.runs),
                    .source = traits.source};
  if (shift.runs >= fewest_telling_runs) {
    evidence.low = std::exp(shift.size - shift.margin());
    evidence.high = std::exp(shift.size + shift.margin());
  }
  return evidence;
}

/// Noise in a detail is excused, since the totals are judged too. Noise that could hide a doubling
/// of the program's time is missing evidence.
bool is_excusable(const Figure& figure, const ShiftRule& rule, Outcome outcome) {
  if (outcome == Outcome::suspect) {
    return false;
  }
  if (figure.key.measure != Measure::program_time) {
    return true;
  }
  return outcome == Outcome::noisy &&
         figure.harm() + figure.shift.margin() < rule.threshold + rule.allowance + std::log(2);
}

/// A call or a kernel names a change better than the totals that it is part of.
bool names_its_place(const Judged& judged) {
  return judged.is_call() || judged.measures(Measure::kernel) ||
         judged.measures(Measure::curve_point);
}

std::string figure_summary(const Judged& judged) {
  const Change& change = judged.change;
  const std::string& subject = change.subject;
  const std::string movement = movement_text(*change.evidence);
  if (change.status == Status::inconclusive) {
    return !change.evidence->low
               ? fmt::format("Cannot tell from a single run whether {} changed: {}.", subject,
                             movement)
           : change.is_noise
               ? fmt::format("Cannot tell through the noise whether {} changed: {}.", subject,
                             movement)
               : fmt::format("Cannot tell, but {} may be much worse: {}.", subject, movement);
  }
  const bool has_risen = change.evidence->ratio > 1;
  const char* const verb = change.direction == Direction::same ? "is no worse"
                           : names_its_place(judged) ? (has_risen ? "is slower" : "is faster")
                           : has_risen               ? "has risen"
                                                     : "has fallen";
  return fmt::format("{} {}: {}.", subject, verb, movement);
}

/// A call that is slower in many workloads is told once, where it shows most clearly.
void fold_repeated_calls(std::vector<Judged>& changes) {
  std::map<std::string, std::vector<Judged*>> by_call;
  for (Judged& judged : changes) {
    if (judged.is_call() && fails_a_gate(judged.change) && judged.change.follows.empty()) {
      by_call[judged.change.subject].push_back(&judged);
    }
  }
  for (const auto& [call, showings] : by_call) {
    const Judged* clearest = std::ranges::max(showings, {}, [](const Judged* each) {
      return std::pair(each->nodes.size(), each->excess);
    });
    for (Judged* judged : showings) {
      if (judged != clearest && std::ranges::includes(clearest->nodes, judged->nodes)) {
        judged->change.follows = call;
      }
    }
  }
}

int gravity_of(const Change& change) {
  if (fails_a_gate(change) || leaves_a_gate_open(change)) {
    return change.status == Status::found ? 0 : 1;
  }
  return change.accepted                         ? 2
         : change.status == Status::found        ? 3
         : change.status == Status::inconclusive ? 4
                                                 : 5;
}

/// A root has no figure, and is accepted only by name. What follows from it goes with it.
void review_all(std::vector<Judged>& changes, const Judge& judge) {
  std::map<std::string, std::string> accepted_roots;
  for (Judged& judged : changes) {
    Change& change = judged.change;
    change.node = judge.node;
    if (fails_a_gate(change) || leaves_a_gate_open(change)) {
      judge.policy.review(change,
                          judged.figure ? std::optional(std::exp(judged.harm)) : std::nullopt);
    }
    if (judged.is_root && change.accepted) {
      accepted_roots[change.subject] = *change.accepted;
    }
  }
  for (Judged& judged : changes) {
    Change& change = judged.change;
    if (accepted_roots.contains(change.follows) &&
        (fails_a_gate(change) || leaves_a_gate_open(change))) {
      change.accepted = accepted_roots[change.follows];
    }
  }
}

}  // namespace

ShiftRule Judge::rule_for(const Figure& figure, const std::string& subject,
                          double allowance) const {
  const FigureKey& key = figure.key;
  return {std::log1p(policy.threshold_for({key.workload, key.profiler, subject, node})), allowance,
          comparisons, traits_of(key.measure).higher_is_better};
}

Judged Judge::weigh(const Figure& figure, const std::string& subject) const {
  Allowance allowance = allowance_for(figure);
  const ShiftRule rule = rule_for(figure, subject, allowance.size);
  const Outcome outcome = outcome_of(figure.shift, rule);
  Change change{.subject = subject,
                .kind = "",
                .workload = figure.key.workload,
                .profiler = figure.key.profiler,
                .evidence = evidence_of(figure),
                .allowance = std::expm1(allowance.size),
                .allowance_source = std::move(allowance.source),
                .before_samples = figure.before_samples,
                .after_samples = figure.after_samples};
  if (outcome == Outcome::worse || outcome == Outcome::better) {
    change.status = Status::found;
    change.direction = outcome == Outcome::worse ? Direction::worse : Direction::better;
  } else if (allowance.doubtful_part > 0 &&
             figure.harm() > rule.threshold + rule.allowance - allowance.doubtful_part) {
    change.advice = "Find out what slowed the controls, and measure again.";
  } else if (outcome == Outcome::same) {
    change.status = Status::ruled_out;
  } else {
    change.is_noise = is_excusable(figure, rule, outcome);
    change.advice = "Run more rounds (--runs) on both sides.";
  }
  return {std::move(change), figure.key, figure.harm() - rule.threshold - rule.allowance,
          figure.harm()};
}

Judged judge_figure(const Figure& figure, const Judge& judge) {
  Judged judged = judge.weigh(figure, figure.key.subject());
  judged.change.kind = name_of(FindingKind::regression);
  judged.change.summary = figure_summary(judged);
  return judged;
}

std::vector<Judged> judge_pairing(const Pairing& pairing, const Judge& judge) {
  std::vector<Judged> changes;
  changes.reserve(pairing.gaps.size() + pairing.figures.size() + pairing.checks.size());
  for (const Change& gap : pairing.gaps) {
    changes.push_back({gap});
  }
  for (const Figure& figure : pairing.figures) {
    changes.push_back(judge_figure(figure, judge));
  }
  for (const CheckPair& check : pairing.checks) {
    if (auto judged = judge_check(check, judge)) {
      changes.push_back(std::move(*judged));
    }
  }
  add_root_changes(changes, pairing);
  review_all(changes, judge);
  return changes;
}

std::vector<Change> in_order(std::vector<Judged> changes) {
  fold_repeated_calls(changes);
  std::ranges::stable_sort(changes, {}, [](const Judged& judged) {
    const Change& change = judged.change;
    const bool is_gap =
        change.question == Question::program && change.kind != name_of(FindingKind::regression);
    return std::tuple(!change.follows.empty(), gravity_of(change), !is_gap, !judged.is_root,
                      change.question, !names_its_place(judged),
                      change.status == Status::ruled_out ? 0 : -judged.excess);
  });
  std::vector<Change> ordered;
  ordered.reserve(changes.size());
  for (Judged& judged : changes) {
    ordered.push_back(std::move(judged.change));
  }
  return ordered;
}

std::string movement_text(const Evidence& evidence) {
  return fmt::format("{} to {}, {}", amount_text(*evidence.baseline, evidence.unit),
                     amount_text(*evidence.profiled, evidence.unit),
                     evidence.low ? change_text(*evidence.ratio, *evidence.low, *evidence.high)
                                  : change_text(*evidence.ratio));
}

bool fails_a_gate(const Change& change) {
  return change.is_harmful() && !change.accepted;
}

bool leaves_a_gate_open(const Change& change) {
  return change.status == Status::inconclusive && !change.is_noise && !change.accepted;
}

}  // namespace cuperturb
