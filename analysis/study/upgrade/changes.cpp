// From the pairing of one machine's results to its changes.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <set>
#include "analysis/checks/regression.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

/// A call that is slower, or faster, in many workloads is told once, where it shows most clearly.
void fold_repeated_calls(std::vector<JudgedChange>& changes) {
  std::map<std::tuple<std::string, std::string, Gravity>, std::vector<JudgedChange*>> by_call;
  for (JudgedChange& change : changes) {
    const Gravity gravity = change.gravity();
    if ((change.is_call() || change.measures(Measure::launch_cost)) && !change.root &&
        (gravity == Gravity::failing || gravity == Gravity::improved)) {
      by_call[{change.driver, change.subject, gravity}].push_back(&change);
    }
  }
  for (const auto& [call, showings] : by_call) {
    const JudgedChange* clearest = std::ranges::max(showings, {}, [](const JudgedChange* each) {
      return std::pair(each->nodes.size(), each->is_harmful() ? each->excess : -each->harm);
    });
    for (JudgedChange* each : showings) {
      each->is_repeat = each != clearest && std::ranges::includes(clearest->nodes, each->nodes);
    }
  }
}

/// A one-off set-up call lies outside the program's time, and varies a great deal. It counts only
/// if it is found to have changed, by a share of the whole run that matters.
bool costs_nothing(const Figure& figure, const JudgedChange& change, const Pairing& pairing,
                   double threshold) {
  const auto time_in_a_run = [](const Figure& each) {
    return each.shift.before * std::max(static_cast<double>(each.calls), 1.0);
  };
  if (figure.key.measure != Measure::setup_call ||
      static_cast<double>(figure.calls) >= thresholds.calls_for_a_mean) {
    return false;
  }
  double whole = 0;
  for (const Figure& other : pairing.figures) {
    if (other.key.workload == figure.key.workload &&
        (other.key.measure == Measure::setup_call ||
         (other.key.measure == Measure::program_time && other.key.name != step_metric))) {
      whole += time_in_a_run(other);
    }
  }
  return change.status != Status::found ||
         time_in_a_run(figure) * std::abs(std::expm1(figure.shift.size)) < threshold * whole;
}

/// What a profiler costs is a ratio to the baseline, so it falls when the baseline gets worse.
void withdraw_false_improvements(std::vector<JudgedChange>& changes) {
  std::set<std::string> worsened;
  std::set<std::string> of_other_work;
  bool all_block = false;
  for (const JudgedChange& change : changes) {
    if (change.question == Question::program && change.finding == FindingKind::work_change) {
      of_other_work.insert(change.workload);
    }
    if (change.question == Question::program && change.figure && !change.names_its_place() &&
        change.direction == Direction::worse) {
      worsened.insert(change.workload);
    }
    all_block |= change.is_root && change.root == CauseKind::launch_blocking;
  }
  for (JudgedChange& change : changes) {
    const bool is_affected = change.question == Question::interference
                                 ? all_block || worsened.contains(change.workload)
                                 : all_block || change.root;
    const bool is_better =
        change.direction == Direction::better || change.direction == Direction::fixed;
    const bool is_other_work = of_other_work.contains(change.workload);
    if (is_better && (is_affected || is_other_work) && !is_failure_kind(change.finding) &&
        change.finding != FindingKind::workload_failed) {
      change.status = Status::not_applicable;
      change.direction = Direction::same;
      change.is_noise = false;
      change.sentences = {{is_other_work ? Reason::work_differs_across : Reason::baseline_worsened,
                           change.subject}};
      change.remedy = {};
    }
  }
}

}  // namespace

JudgedChange ChangeJudge::judge(const Figure& figure, const std::string& subject) const {
  Allowance allowance = allowance_for(figure);
  const bool is_trial = figure.shift.kinship == Kinship::rounds;
  const std::size_t chances = comparisons * (is_trial ? thresholds.trial_looks : 1);
  const AcrossDays noise(policy.threshold_for(figure.key, subject, node), allowance,
                         std::max<std::size_t>(1, chances / weight_of(figure.key)));
  JudgedChange change = judge_regression(figure.key, noise.decide(figure.shift),
                                         noise.limits(is_trial && figure.key.profiler.empty()));
  if (!is_trial) {
    change.allowance = std::expm1(allowance.size);
    change.allowance_origin = std::move(allowance.origin);
  }
  change.before_samples = figure.before_samples;
  change.after_samples = figure.after_samples;
  return change;
}

std::vector<JudgedChange> ChangeJudge::changes_in(const Pairing& pairing) const {
  std::vector<JudgedChange> changes = pairing.gaps;
  changes.reserve(changes.size() + pairing.figures.size() + pairing.checks.size());
  for (const Figure& figure : pairing.figures) {
    JudgedChange& change = changes.emplace_back(judge(figure, figure.key.subject()));
    if ((change.trips_a_gate() || change.gravity() == Gravity::improved) &&
        costs_nothing(figure, change, pairing, policy.general_threshold)) {
      change.is_harmless = true;
      change.sentences.emplace_back(Reason::costs_nothing);
      change.remedy = {};
    }
  }
  for (const CheckPair& check : pairing.checks) {
    const std::string kind(name_of(check.after.kind));
    JudgedChange cost = check.ratio ? judge(*check.ratio, kind) : JudgedChange{};
    cost.workload = check.workload;
    cost.profiler = check.profiler;
    const double threshold = check.ratio ? policy.threshold_for(check.ratio->key, kind, node) : 0;
    if (auto change = judge_interference(check.before, check.after, std::move(cost), threshold)) {
      changes.push_back(std::move(*change));
    }
  }
  add_root_changes(changes, pairing);
  withdraw_false_improvements(changes);
  // A root has no figure, and is accepted only by name. What follows from it goes with it.
  std::map<CauseKind, std::optional<std::string>> accepted_roots;
  for (JudgedChange& change : changes) {
    change.node = node;
    if (change.trips_a_gate()) {
      policy.review(change);
    }
    if (change.is_root) {
      accepted_roots[*change.root] = change.accepted;
    }
  }
  for (JudgedChange& change : changes) {
    if (change.root && change.trips_a_gate()) {
      change.accepted = accepted_roots[*change.root];
    }
  }
  return changes;
}

void put_in_order(std::vector<JudgedChange>& changes) {
  fold_repeated_calls(changes);
  std::ranges::stable_sort(changes, {}, [](const JudgedChange& change) {
    const bool is_gap =
        change.question == Question::program && change.finding != FindingKind::regression;
    return std::tuple(change.follows_another(), change.gravity(), !is_gap, !change.is_root,
                      change.question, !change.names_its_place(),
                      change.status == Status::ruled_out ? 0 : -change.excess);
  });
}

}  // namespace cuperturb
