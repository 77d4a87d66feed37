#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/model/names.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/open_questions.hpp"

namespace cuperturb {
namespace {

void warn_once(std::vector<Message>& warnings, const Message& warning) {
  if (warning) {
    append_once(warnings, warning);
  }
}

Reason early_end_of(StopReason reason) {
  return reason == StopReason::unfinished       ? Reason::experiment_unfinished
         : reason == StopReason::interrupted    ? Reason::experiment_interrupted
         : reason == StopReason::program_failed ? Reason::experiment_failed
         : reason == StopReason::out_of_time    ? Reason::experiment_out_of_time
                                                : Reason::none;
}

void add_run_warnings(const Experiment& experiment, const Sample& run,
                      std::vector<Message>& warnings) {
  const std::string arm = run.arm.profiler && run.arm.role == Role::profiled
                              ? experiment.profilers[*run.arm.profiler].name
                              : role_names.of(run.arm.role);
  for (const Message& warning : run.warnings) {
    warn_once(warnings, {Reason::in_arm, arm, warning});
  }
  if ((run.arm.role == Role::reference || run.arm.role == Role::bare) && !run.succeeded()) {
    warn_once(warnings, {Reason::run_not_used, arm, run.outcome()});
  }
  if (run.arm.role == Role::reference && run.succeeded() && !run.gpu.empty() &&
      !run.recorder_attached) {
    warn_once(warnings, {Reason::in_arm, arm, Reason::no_gpu_timeline});
  }
  if (run.gpu_condition && run.gpu_condition->throttled.value_or(false)) {
    warn_once(warnings, Reason::gpu_throttled);
  }
  if (run.gpu_condition && run.gpu_condition->other_processes > 0U) {
    warn_once(warnings, Reason::gpu_shared);
  }
}

/// Only the checks on bursts lean on reference and canary runs.
bool leans_on_explaining_runs(FindingKind kind) {
  return kind != FindingKind::launch_overhead &&
         (*std::ranges::find(all_checks(), kind, &Check::kind))->needs > Needs::gpu_work;
}

/// No rule can tell a long set-up loop from the program's work without running on.
Message note_on_stopping(const Hooks& hooks, std::span<const Sample> runs) {
  const auto plain = std::ranges::find(runs, Arm{Role::baseline}, &Sample::arm);
  return hooks.stops_early() && plain != runs.end() && plain->ending == Ending::stopped &&
                 !plain->gpu.empty()
             ? Message{Reason::program_was_stopped, plain->gpu.time_at_work() / second,
                       hooks.steps ? "--steps" : "--stop-after"}
             : Message{};
}

}  // namespace

std::vector<Message> experiment_warnings(const Experiment& experiment,
                                         std::span<const Sample> runs) {
  std::vector<Message> warnings;
  warn_once(warnings, container_warning(experiment.command));
  for (const Profiler& profiler : experiment.profilers) {
    warn_once(warnings, container_warning(profiler.prefix));
  }
  warn_once(warnings, early_end_of(experiment.stop_reason));
  warn_once(warnings, note_on_stopping(experiment.hooks, runs));
  warn_once(warnings, experiment.witnessed ? Reason::none : Reason::ran_without_witness);
  for (const Sample& run : runs) {
    // What Ctrl-C cut short is no news.
    const bool was_cut_short =
        run.ending == Ending::interrupted && experiment.stop_reason == StopReason::interrupted;
    if (run.arm.role != Role::warmup && !was_cut_short) {
      add_run_warnings(experiment, run, warnings);
    }
  }
  const std::vector<Metric>& metrics = experiment.parameters.metrics;
  for (std::size_t index = 0; index < metrics.size() && !runs.empty(); ++index) {
    if (std::ranges::none_of(runs, [index](const Sample& run) {
          return index < run.metrics.size() && run.metrics[index].value_or(0) > 0;
        })) {
      warn_once(warnings, {Reason::metric_never_matched, metrics[index].name});
    }
  }
  return warnings;
}

void add_comparison_warnings(const Comparison& comparison, std::vector<Message>& warnings) {
  const Profiler& profiler = *comparison.profiler;
  if (const Message gap = comparison.witness_gap()) {
    warn_once(warnings, {Reason::evidence_missing, profiler.name, gap});
  }
}

void explain_left_out_runs(const Experiment& experiment, Study& study) {
  const std::set<Role>& roles = experiment.left_out;
  if (roles.empty()) {
    return;
  }
  const std::vector<Message> runs = transformed(roles, [](Role role) {
    return Message{Reason::quoted, role == Role::warmup ? "warm-up" : role_names.of(role)};
  });
  std::vector<Message> open;
  for (Judgement& judgement : study.judgements) {
    for (Verdict& verdict : judgement.verdicts) {
      if ((roles.contains(Role::reference) || roles.contains(Role::canary)) &&
          verdict.status == Status::inconclusive && leans_on_explaining_runs(verdict.kind)) {
        if (lacks_reference(verdict) || verdict.reason.reason == Reason::slow_or_blocked) {
          verdict.advice = Reason::raise_slow_run;
        }
        warn_once(open, {Reason::quoted, std::string(name_of(verdict.kind))});
      }
    }
  }
  study.warnings.emplace_back(
      Reason::runs_left_out, experiment.parameters.slow_run_seconds.value_or(0), runs,
      roles.contains(Role::warmup) ? Reason::cold_baseline : Reason::none,
      Message{open.empty() ? Reason::none : Reason::checks_need_them, open},
      roles.contains(Role::reference) ? Reason::no_causes_sought : Reason::none,
      Reason::raise_slow_run);
}

}  // namespace cuperturb
