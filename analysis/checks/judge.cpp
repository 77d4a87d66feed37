// Asks each check only what the evidence can answer, and lets none clear a profiler without it.
#include <algorithm>
#include <array>

#include "analysis/checks/check.hpp"
#include "analysis/checks/proof.hpp"

namespace cuperturb {
namespace {

constexpr std::array registered_checks{
#define CUPERTURB_CHECK(name) &name##_check,
#include "analysis/checks/kinds/registry.def"
#undef CUPERTURB_CHECK
};

Verdict ask_about_gpu_work(const Check& check, const Comparison& comparison) {
  const Message gap = comparison.witness_gap();
  if (!gap && comparison.holds_in_all_pairs([](const Sample& run) { return run.gpu.empty(); })) {
    return not_applicable(Reason::no_gpu_work);
  }
  if (check.needs == Needs::gpu_work) {
    return gap ? lacking_evidence(gap) : check.judge(comparison);
  }
  const BurstMatch& match = check.needs == Needs::matched_pace ? comparison.pace : comparison.match;
  const bool has_bursts = !match.bursts.empty();
  Verdict verdict =
      has_bursts || check.needs < Needs::matched_bursts ? check.judge(comparison) : Verdict{};
  if (verdict.status == Status::found) {
    return verdict;
  }
  if (gap) {
    return lacking_evidence(gap);
  }
  if (!has_bursts) {
    return lacking_evidence(comparison.has_window() ? Reason::window_holds_no_burst
                                                    : Reason::no_common_burst);
  }
  return match.covers_program || verdict.status == Status::inconclusive
             ? verdict
             : lacking_evidence(Reason::work_partly_differs);
}

Verdict ask_about_runs(const Check& check, const Comparison& comparison) {
  if (comparison.arms.attempts.empty()) {
    return lacking_evidence(Reason::no_round);
  }
  if (check.needs != Needs::a_profiled_run && comparison.arms.pairs.empty()) {
    return lacking_evidence(Reason::no_profiled_success);
  }
  return check.needs >= Needs::gpu_work ? ask_about_gpu_work(check, comparison)
                                        : check.judge(comparison);
}

Verdict ask_about_traces(const Check& check, const Comparison& comparison) {
  const Resolution resolution = comparison.resolution;
  if (check.works_on == on_runs) {
    return not_applicable(Reason::beyond_a_trace);
  }
  if (comparison.other_work) {
    return lacking_evidence(Reason::not_the_same_work);
  }
  if (resolution != Resolution::totals &&
      (comparison.before().kernels.empty() || comparison.after().kernels.empty())) {
    return lacking_evidence(Reason::empty_trace);
  }
  if ((check.works_on & static_cast<unsigned>(resolution)) == 0) {
    return lacking_evidence(resolution == Resolution::totals    ? Reason::only_totals
                            : resolution == Resolution::lengths ? Reason::only_lengths
                                                                : Reason::no_call_times);
  }
  Verdict verdict = check.judge(comparison);
  if (comparison.differs_in_gpu()) {
    verdict.program_cost.reset();
    if (check.rests_on_times) {
      return withheld(verdict, Reason::other_gpu);
    }
  }
  // Blocking would explain lost overlap, and would be no launch cost.
  if (comparison.blocked.may_all_block &&
      (check.works_on == on_calls ||
       (check.needs == Needs::matched_bursts && verdict.status == Status::ruled_out))) {
    return withheld(verdict, Reason::kernels_too_short);
  }
  const bool clears =
      verdict.status == Status::ruled_out || verdict.status == Status::not_applicable;
  // What calls show is known in steps too, even where their kernels are hidden in graphs.
  const bool is_covered = comparison.match.covers_program ||
                          (check.works_on == on_calls && comparison.pace.covers_program);
  return clears && check.needs >= Needs::gpu_work && !is_covered
             ? withheld(verdict, Reason::work_missing_from_trace)
             : verdict;
}

}  // namespace

std::span<const Check* const> all_checks() {
  return registered_checks;
}

std::vector<Verdict> judge(const Comparison& comparison) {
  std::vector<Verdict> verdicts = transformed(registered_checks, [&](const Check* check) {
    return comparison.is_of_traces() ? ask_about_traces(*check, comparison)
                                     : ask_about_runs(*check, comparison);
  });
  const Message missing = missing_proof(comparison, verdicts);
  const Message doubt = missing ? missing : doubt_about_times(comparison);
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    const Check& check = *registered_checks.at(index);
    Verdict& verdict = verdicts[index];
    const Message& lack = check.rests_on_times ? doubt : missing;
    // More rounds may yet find something, and that would be a sign of the profiler.
    const bool is_hopeless = verdict.needs_more_rounds && !comparison.arms.pairs.empty() &&
                             missing && missing.reason != Reason::no_sign_of_profiler;
    if (lack && (verdict.status == Status::ruled_out || is_hopeless)) {
      verdict = withheld(verdict, lack);
    }
    verdict.kind = check.kind;
  }
  return verdicts;
}

}  // namespace cuperturb
