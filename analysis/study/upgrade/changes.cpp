// From the pairing of one machine's results to its changes.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "analysis/checks/regression.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

/// A call that is slower in many workloads is told once, where it shows most clearly.
void fold_repeated_calls(std::vector<JudgedChange>& changes) {
  std::map<std::string, std::vector<JudgedChange*>> by_call;
  for (JudgedChange& change : changes) {
    if (change.is_call() && change.gravity() == Gravity::failing && !change.root) {
      by_call[change.subject].push_back(&change);
    }
  }
  for (const auto& [call, showings] : by_call) {
    const JudgedChange* clearest = std::ranges::max(showings, {}, [](const JudgedChange* each) {
      return std::pair(each->nodes.size(), each->excess);
    });
    for (JudgedChange* each : showings) {
      each->is_repeat = each != clearest && std::ranges::includes(clearest->nodes, each->nodes);
    }
  }
}

}  // namespace

JudgedChange ChangeJudge::judge(const Figure& figure, const std::string& subject) const {
  Allowance allowance = allowance_for(figure);
  const AcrossDays noise(policy.threshold_for(figure.key, subject, node), allowance, comparisons);
  JudgedChange change = judge_regression(figure.key, noise.decide(figure.shift), noise.limit());
  change.allowance = std::expm1(allowance.size);
  change.allowance_origin = std::move(allowance.origin);
  change.before_samples = figure.before_samples;
  change.after_samples = figure.after_samples;
  return change;
}

std::vector<JudgedChange> ChangeJudge::changes_in(const Pairing& pairing) const {
  std::vector<JudgedChange> changes = pairing.gaps;
  changes.reserve(changes.size() + pairing.comparisons());
  for (const Figure& figure : pairing.figures) {
    changes.push_back(judge(figure, figure.key.subject()));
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
