// A program that works alone fails under the profiler.
#include "analysis/checks/check.hpp"
#include "analysis/checks/failures.hpp"
#include "analysis/checks/proof.hpp"

namespace cuperturb {
namespace {

/// That is the profiler's own failure, or a fault late in the program's exit that it passes on.
bool fails_after_the_program(const Sample* run) {
  return !run->succeeded() && run->program_exit_status == 0 && !run->is_root &&
         (run->ending == Ending::exited || run->ending == Ending::signalled);
}

bool has_crashed(const Sample& run, const Arms& arms) {
  return run.succeeded() ? lost_process(run, arms).value_or(LostProcess{}).has_crashed
                         : !is_timeout(run.ending);
}

Verdict without_crashes(const Comparison& comparison) {
  const Arms& arms = comparison.arms;
  const Runs cut_off = attempts_that(comparison, [&arms](const Sample& run) {
    return run.succeeded() && lost_process(run, arms);
  });
  if (cut_off.empty()) {
    return arms.pairs.empty() ? lacking_evidence(Reason::no_run_ended) : ruled_out();
  }
  const Message reason{Reason::program_cut_off,
                       process_named(lost_process(*cut_off.back(), arms).value().name)};
  return arms.pairs.empty() ? lacking_evidence(reason) : lacking_rounds(reason);
}

Verdict judge_crashes(const Arms& arms, Runs crashed) {
  const Sample& last = *crashed.back();
  std::erase_if(crashed, fails_after_the_program);
  if (crashed.empty()) {
    return lacking_evidence({Reason::profiler_fails_late, last.outcome()});
  }
  const Sample& example = *crashed.back();
  const auto lost = example.succeeded() ? lost_process(example, arms) : std::nullopt;
  const Outcome outcome = lost ? lost->outcome.value() : example.outcome();
  if (!repeats(crashed.size(), arms.attempts.size())) {
    return too_rare(outcome, crashed, arms);
  }
  return found(lost ? Message{Reason::process_fails, process_named(lost->name), outcome}
                    : Message{Reason::described, outcome, whereabouts(example, Reason::fails_in)});
}

Verdict judge_crash(const Comparison& comparison) {
  const Arms& arms = comparison.arms;
  const Runs crashed =
      attempts_that(comparison, [&arms](const Sample& run) { return has_crashed(run, arms); });
  return with_tally(crashed.empty() ? without_crashes(comparison) : judge_crashes(arms, crashed),
                    "runs failed", crashed, arms);
}

}  // namespace

constexpr Check crash_check{
    .kind = FindingKind::crash,
    .judge = judge_crash,
    .needs = Needs::a_profiled_run,
    .works_on = on_runs,
    .wording = {.deed = "makes your program fail",
                .state = "the program fails",
                .letter = 'C',
                .found = "A run that succeeds alone {} under the profiler{}.",
                .ruled_out = "No profiled run fails.",
                .advice = "Read the stderr file of a profiled run in the experiment's folder."}};

}  // namespace cuperturb
