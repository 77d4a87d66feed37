// Asks each check only what the evidence can answer, and lets none clear a profiler without it.
#include <algorithm>
#include <array>

#include "analysis/checks/check.hpp"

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
  return clears && check.needs >= Needs::gpu_work && !comparison.match.covers_program
             ? withheld(verdict, Reason::work_missing_from_trace)
             : verdict;
}

/// A profiler that never collected changes nothing, which must not read as a clean bill.
Message absence_of_profiler(const Comparison& comparison) {
  const bool expects_recorder =
      comparison.profiler != nullptr && !comparison.profiler->recorder_mode.empty();
  Message absence;
  for (const Sample* run : comparison.arms.attempts) {
    if (run->succeeded() && expects_recorder && !run->gpu.empty() && !run->recorder_attached) {
      return Reason::recorder_absent;
    }
    if (run->succeeded() && comparison.expects_window() &&
        (!run->collection ||
         (!run->gpu.empty() && run->collection->during.begin > run->gpu.last_wait))) {
      absence = Reason::window_missed;
    }
  }
  return absence;
}

/// A run's exit status is the profiler's, which need not pass on the program's.
bool program_was_cut_off(const Comparison& comparison) {
  return std::ranges::any_of(comparison.arms.pairs, [](const RunPair& pair) {
    return pair.baseline->program_exit_status == 0 && pair.profiled->ending == Ending::exited &&
           pair.profiled->witness_complete && pair.profiled->program_exit_status != 0;
  });
}

}  // namespace

std::span<const Check* const> all_checks() {
  return registered_checks;
}

std::vector<Verdict> judge(const Comparison& comparison) {
  const Message absence = absence_of_profiler(comparison);
  const bool cut_off = program_was_cut_off(comparison);
  std::vector<Verdict> verdicts;
  for (const Check* check : registered_checks) {
    Verdict verdict = comparison.is_of_traces() ? ask_about_traces(*check, comparison)
                                                : ask_about_runs(*check, comparison);
    if (absence && (verdict.status == Status::ruled_out || verdict.needs_more_rounds)) {
      verdict = lacking_evidence(absence);
    }
    if (cut_off && (verdict.status == Status::ruled_out ||
                    (check->needs_whole_runs && verdict.status == Status::found))) {
      verdict = lacking_evidence(Reason::program_cut_off);
    }
    verdict.kind = check->kind;
    verdicts.push_back(std::move(verdict));
  }
  return verdicts;
}

}  // namespace cuperturb
