// Whether what a profiler does to a workload is new, fixed, worse, better or the same.
//
// A cost near the threshold is found on one visit and not on the next. So for the kinds that are a
// matter of degree, a changed verdict counts only if the profiled-to-baseline ratio moved too.
#include <fmt/core.h>

#include "analysis/study/upgrade/judgement.hpp"

namespace cuperturb {
namespace {

bool lacks_evidence(const StoredVerdict& verdict) {
  return verdict.status == Status::inconclusive && !verdict.needs_more_rounds;
}

class CheckJudge {
 public:
  CheckJudge(const CheckPair& check, const Judge& judge)
      : before_(check.before), after_(check.after), kind_(name_of(check.after.kind)) {
    if (check.ratio) {
      judged_ = judge.weigh(*check.ratio, kind_);
      cost_ = fmt::format(" Profiled over baseline, {} went from {}.", check.ratio->key.subject(),
                          movement_text(*change_.evidence));
      const double threshold = judge.rule_for(*check.ratio, kind_, 0).threshold;
      has_risen_ = check.ratio->harm() > threshold;
      has_fallen_ = check.ratio->harm() < -threshold;
    }
    change_.question = Question::interference;
    change_.subject = change_.kind = kind_;
    change_.workload = check.workload;
    change_.profiler = check.profiler;
  }

  std::optional<Judged> judged() && {
    if (lacks_evidence(after_)) {
      leave_open(after_.summary, after_.advice);
    } else if (after_.status == Status::found && before_.status == Status::found) {
      judge_lasting();
    } else if (after_.status == Status::found) {
      judge_arrival();
    } else if (after_.status == Status::inconclusive) {
      judge_unsettled();
    } else {
      judge_departure();
    }
    return change_.summary.empty() ? std::nullopt : std::optional(std::move(judged_));
  }

 private:
  void conclude(Status status, Direction direction, std::string summary) {
    change_.status = status;
    change_.direction = direction;
    change_.summary = std::move(summary);
    change_.is_noise = false;
    change_.advice = change_.is_harmful() ? after_.advice : "";
  }

  void leave_open(std::string summary, std::string advice, bool is_noise = false) {
    conclude(Status::inconclusive, Direction::same, std::move(summary));
    change_.advice = std::move(advice);
    change_.is_noise = is_noise;
  }

  void leave_to_more_rounds(const char* question, bool is_noise) {
    leave_open(fmt::format("Cannot tell whether {} is {}.{}", kind_, question, cost_),
               "Run more rounds (--runs) on both sides.", is_noise);
  }

  [[nodiscard]] bool has_ratio() const { return judged_.figure.has_value(); }

  void judge_lasting() {
    if (!has_ratio() || change_.status == Status::ruled_out) {
      conclude(Status::ruled_out, Direction::same,
               fmt::format("{} is found, as it was before.{}", kind_, cost_));
    } else if (change_.status == Status::found) {
      conclude(Status::found, change_.direction,
               fmt::format("{} is {}.{}", kind_, name_of(change_.direction), cost_));
    } else {
      leave_to_more_rounds("worse", change_.is_noise);
    }
  }

  void judge_arrival() {
    const bool was_absent = before_.status != Status::inconclusive;
    const bool needs_no_ratio =
        is_categorical(after_.kind) || !has_ratio() || (is_lost_overlap(after_.kind) && has_risen_);
    if (change_.is_harmful() || (was_absent && needs_no_ratio)) {
      conclude(Status::found, Direction::appeared,
               fmt::format("{} is new. {}", kind_, after_.summary));
    } else if (needs_no_ratio || (was_absent && is_lost_overlap(after_.kind))) {
      leave_to_more_rounds("new", false);
    } else if (change_.status == Status::inconclusive) {
      leave_to_more_rounds("new", change_.is_noise);
    } else {
      conclude(
          Status::ruled_out, Direction::same,
          fmt::format("{} is found now, but its cost has not grown beyond drift.{}", kind_, cost_));
    }
  }

  void judge_unsettled() {
    const bool is_failure = after_.kind == FindingKind::hang || after_.kind == FindingKind::crash;
    if (is_failure) {
      leave_open(after_.summary, after_.advice, before_.status != Status::ruled_out);
    } else if (!has_ratio() || change_.is_harmful() || change_.status == Status::inconclusive) {
      leave_to_more_rounds(before_.status == Status::found ? "worse" : "new",
                           !has_ratio() || change_.is_noise);
    } else if (before_.status == Status::found) {
      judge_lessening();
    }
  }

  void judge_departure() {
    if (after_.status == Status::not_applicable) {
      conclude(Status::not_applicable, Direction::same,
               fmt::format("{} was found before, and the check no longer applies.", kind_));
    } else if (is_categorical(after_.kind) || !has_ratio() ||
               change_.direction == Direction::better ||
               (is_lost_overlap(after_.kind) && has_fallen_)) {
      conclude(Status::found, Direction::fixed, fmt::format("{} is gone.{}", kind_, cost_));
    } else {
      judge_lessening();
    }
  }

  void judge_lessening() {
    if (change_.direction == Direction::better) {
      conclude(Status::found, Direction::better, fmt::format("{} is better.{}", kind_, cost_));
    } else {
      conclude(Status::ruled_out, Direction::same,
               fmt::format("{} is not found now, but its cost has not fallen beyond drift.{}",
                           kind_, cost_));
    }
  }

  const StoredVerdict& before_;
  const StoredVerdict& after_;
  std::string kind_;
  /// It starts with the outcome of the ratio, if there is one.
  Judged judged_{};
  Change& change_ = judged_.change;
  std::string cost_;
  /// By more than the threshold, whatever the allowance.
  bool has_risen_ = false;
  bool has_fallen_ = false;
};

}  // namespace

std::optional<Judged> judge_check(const CheckPair& check, const Judge& judge) {
  return CheckJudge(check, judge).judged();
}

}  // namespace cuperturb
