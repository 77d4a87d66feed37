// A program that works alone hangs or crashes under the profiler.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "analysis/checks/advice.hpp"
#include "analysis/checks/detectors.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

// Below this, a timeout says more about the limit than about the run.
constexpr double generous_timeout = 3;

template <typename Test>
Runs attempts_that(const Comparison& comparison, Test test) {
  Runs runs;
  std::copy_if(comparison.arms.attempts.begin(), comparison.arms.attempts.end(),
               std::back_inserter(runs), [&](const Sample* run) { return test(*run); });
  return runs;
}

Finding with_tally(Finding finding, const char* metric, const Runs& failed, const Arms& arms) {
  const std::size_t rounds = arms.attempts.size();
  add_evidence(finding, Evidence{.metric = metric,
                                 .unit = "count",
                                 .baseline = 0,
                                 .profiled = static_cast<double>(failed.size()),
                                 .rounds = static_cast<int>(rounds),
                                 .source = "supervisor",
                                 .baseline_text = fmt::format("0 of {}", rounds),
                                 .profiled_text = fmt::format("{} of {}", failed.size(), rounds)});
  return finding;
}

Finding too_rare(const Runs& failed, const Arms& arms) {
  Finding finding =
      lacking_evidence(fmt::format("the profiled program {} in only {} of {}, which may be chance",
                                   ending_text(failed.back()->ending, failed.back()->code),
                                   failed.size(), counted(arms.attempts.size(), "run")),
                       "Run more rounds (--runs).");
  finding.needs_more_rounds = true;
  return finding;
}

double longest_baseline_ns(const Arms& arms) {
  double longest = 0;
  for (const Sample* baseline : arms.baselines) {
    longest = std::max(longest, baseline->process_ns);
  }
  return longest;
}

/// `link` introduces a call that had not returned.
std::string whereabouts(const Sample& run, const char* link) {
  if (!run.unfinished_call.empty()) {
    return link + run.unfinished_call;
  }
  return run.last_call.empty() ? "" : "; its last driver call was " + run.last_call;
}

Finding judge_timeouts(const Comparison& comparison, const Runs& timed_out) {
  const Arms& arms = comparison.arms;
  if (timed_out.empty()) {
    return ruled_out("Every profiled run ends.");
  }
  const double baseline_ns = longest_baseline_ns(arms);
  const Runs stuck = attempts_that(comparison, [baseline_ns](const Sample& run) {
    const bool still_submitting = !run.gpu.empty() && run.since_last_submit_ns < run.process_ns / 2;
    return is_timeout(run.ending) && !still_submitting &&
           run.process_ns >= generous_timeout * baseline_ns;
  });
  if (stuck.empty()) {
    return lacking_evidence("profiled runs reach the timeout, but may only be slow",
                            "Raise --timeout.");
  }
  if (!repeats(stuck.size(), arms.attempts.size())) {
    return too_rare(stuck, arms);
  }
  const Sample& example = *stuck.back();
  return found(fmt::format("A run that takes {} alone {} after {}{}.", duration_text(baseline_ns),
                           example.ending == Ending::never_ready ? "is not ready" : "has not ended",
                           duration_text(example.process_ns), whereabouts(example, ": it is in ")),
               advice_for(FindingKind::hang, comparison.profiler));
}

/// That is the profiler's own failure, or a fault late in the program's exit that it passes on.
bool fails_after_the_program(const Sample* run) {
  return run->program_exit_status == 0 && !run->is_root &&
         (run->ending == Ending::exited || run->ending == Ending::signalled);
}

Finding judge_crashes(const Comparison& comparison, Runs crashed) {
  const Arms& arms = comparison.arms;
  if (crashed.empty()) {
    return arms.pairs.empty()
               ? lacking_evidence("no profiled run came to an end", "Raise --timeout.")
               : ruled_out("No profiled run fails.");
  }
  const Sample& last = *crashed.back();
  std::erase_if(crashed, fails_after_the_program);
  if (crashed.empty()) {
    return lacking_evidence("the program exits with status 0, but then the profiler " +
                                ending_text(last.ending, last.code),
                            advice_for(FindingKind::crash, comparison.profiler));
  }
  if (!repeats(crashed.size(), arms.attempts.size())) {
    return too_rare(crashed, arms);
  }
  const Sample& example = *crashed.back();
  return found(
      fmt::format("A run that succeeds alone {} under the profiler{}.",
                  ending_text(example.ending, example.code), whereabouts(example, ", in ")),
      advice_for(FindingKind::crash, comparison.profiler));
}

}  // namespace

Finding detect_hang(const Comparison& comparison) {
  const Runs timed_out =
      attempts_that(comparison, [](const Sample& run) { return is_timeout(run.ending); });
  return with_tally(judge_timeouts(comparison, timed_out), "runs timed out", timed_out,
                    comparison.arms);
}

Finding detect_crash(const Comparison& comparison) {
  const Runs crashed = attempts_that(
      comparison, [](const Sample& run) { return !run.succeeded() && !is_timeout(run.ending); });
  return with_tally(judge_crashes(comparison, crashed), "runs failed", crashed, comparison.arms);
}

}  // namespace cuperturb
