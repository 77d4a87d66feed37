// A program that works alone fails under the profiler.
#include "analysis/checks/check.hpp"
#include "analysis/checks/failures.hpp"

namespace cuperturb {
namespace {

/// That is the profiler's own failure, or a fault late in the program's exit that it passes on.
bool fails_after_the_program(const Sample* run) {
  return run->program_exit_status == 0 && !run->is_root &&
         (run->ending == Ending::exited || run->ending == Ending::signalled);
}

Verdict judge_crashes(const Arms& arms, Runs crashed) {
  if (crashed.empty()) {
    return arms.pairs.empty() ? lacking_evidence(Reason::no_run_ended) : ruled_out();
  }
  const Sample& last = *crashed.back();
  std::erase_if(crashed, fails_after_the_program);
  if (crashed.empty()) {
    return lacking_evidence({Reason::profiler_fails_late, last.outcome()});
  }
  if (!repeats(crashed.size(), arms.attempts.size())) {
    return too_rare(crashed, arms);
  }
  const Sample& example = *crashed.back();
  return found({Reason::described, example.outcome(), whereabouts(example, Reason::fails_in)});
}

Verdict judge_crash(const Comparison& comparison) {
  const Runs crashed = attempts_that(
      comparison, [](const Sample& run) { return !run.succeeded() && !is_timeout(run.ending); });
  return with_tally(judge_crashes(comparison.arms, crashed), "runs failed", crashed,
                    comparison.arms);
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
