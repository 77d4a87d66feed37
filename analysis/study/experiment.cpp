#include "analysis/study/experiment.hpp"

#include <algorithm>

#include "analysis/checks/check.hpp"
#include "analysis/checks/match/step_match.hpp"
#include "analysis/checks/proof.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/names.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "analysis/study/breakdown.hpp"
#include "analysis/study/correction/rebuilt_samples.hpp"
#include "analysis/study/open_questions.hpp"
#include "analysis/study/secrets.hpp"

namespace cuperturb {
namespace {

/// Start-up and steady state; or, for a profiler with a window, the times before, in and after it.
std::vector<Evidence> phase_times_of(const Comparison& comparison) {
  std::vector<Evidence> rows;
  const auto add = [&](Phase phase, const char* name) {
    add_measurement(rows, comparison,
                    times_of(efforts_in(comparison.arms, comparison.steps, phase)), name);
  };
  if (!comparison.steps.loops.empty()) {
    const auto times = comparison.paired([](const Sample& run) { return run.warm_up_time(); });
    add_measurement(rows, comparison, times, warm_up_metric);
  }
  add(Phase::start_up, "first launches");
  if (!comparison.has_window() && !comparison.steps.has_window) {
    add(Phase::steady_state, "steady state");
    return rows;
  }
  add(Phase::before_window, "before the window");
  add(Phase::in_window, "in the window");
  add(Phase::after_window, "after the window");
  const double pause = median_of(comparison.arms.pairs, [](const RunPair& pair) {
    return pair.profiled->collection.value_or(Collection{}).pause_in(Window::all_time());
  });
  if (pause > 0) {
    rows.push_back({.metric = "opening and closing it",
                    .unit = "ns",
                    .profiled = pause,
                    .rounds = static_cast<int>(comparison.arms.pairs.size()),
                    .source = "witness"});
  }
  return rows;
}

/// The share of communication that has another kernel beside it; absent if no run shows any.
std::optional<double> hidden_communication(const Runs& runs) {
  std::vector<double> shares;
  for (const Sample* run : runs) {
    if (const GpuTimes& times = run->gpu.whole.gpu; times.communication > 0) {
      shares.push_back(times.hidden_communication / times.communication);
    }
  }
  return shares.empty() ? std::nullopt : std::optional(median(shares));
}

std::vector<Evidence> measurements_of(const Comparison& comparison) {
  std::vector<Evidence> measurements;
  const auto add = [&](const char* metric, const char* unit, double Sample::*figure) {
    add_measurement(measurements, comparison, comparison.paired(figure), metric, unit,
                    "supervisor");
  };
  add("start-up", "ns", &Sample::before_program_ns);
  add("shut-down", "ns", &Sample::after_program_ns);
  add("CPU time", "ns", &Sample::cpu_ns);
  add("peak memory", "bytes", &Sample::peak_memory_bytes);
  if (const auto hidden = hidden_communication(comparison.arms.references)) {
    measurements.push_back({.metric = "communication hidden",
                            .unit = "share",
                            .baseline = hidden,
                            .profiled = hidden_communication(comparison.arms.attempts),
                            .rounds = static_cast<int>(comparison.arms.references.size()),
                            .source = "recorder"});
  }
  return measurements;
}

/// Bare runs take the baseline's place here, and the baseline the profiled run's.
Decision decide_on_witness_cost(std::span<const Sample> runs, double threshold) {
  std::vector<Paired> times;
  for (const auto& [witnessed, bare] : pair_with_baseline(runs, {Role::bare})) {
    times.push_back({bare->process_ns, witnessed->process_ns});
  }
  return decide(times, {threshold});
}

Reason way_to_more_rounds(const Experiment& experiment) {
  const StopReason stop = experiment.stop_reason;
  return stop == StopReason::interrupted || stop == StopReason::unfinished
             ? Reason::resume_for_rounds
         : stop == StopReason::out_of_time                        ? Reason::raise_max_time
         : experiment.is_job && !experiment.parameters.until_sure ? Reason::add_rounds
         : experiment.parameters.slow_run_seconds                 ? Reason::leave_out_quick
         : experiment.parameters.runs                             ? Reason::raise_runs
                                                                  : Reason::raise_max_runs;
}

/// For a job that was spared its reference run.
void offer_reference(Study& study, int rounds, bool lacks_any_timeline) {
  const Message offer{Reason::add_reference, rounds + 1};
  for (Judgement& judgement : study.judgements) {
    for (Verdict& verdict : judgement.verdicts) {
      if (lacks_reference(verdict)) {
        verdict.advice = offer;
      }
    }
  }
  if (lacks_any_timeline) {
    study.warnings.emplace_back(Reason::job_without_timeline, offer);
  }
}

void name_workload(Study& study, const std::string& workload) {
  const auto name_each = [&workload](auto& items) {
    for (auto& item : items) {
      item.workload = workload;
    }
  };
  name_each(study.judgements);
  name_each(study.causes);
  name_each(study.figures.breakdown);
  name_each(study.figures.kernel_questions);
}

/// Null unless it shows each kernel, with durations that the profiler has left alone. It is of the
/// busiest process, so that must be nearly all of the program.
const Sample* rebuilt_for_causes(std::span<const Sample> runs, const Runs& baselines,
                                 const std::vector<Judgement>& judgements) {
  const Sample* const source = best_rebuilt(runs);
  if (source == nullptr ||
      (source->arm.profiler && !keeps_durations(judgements.at(*source->arm.profiler).verdicts))) {
    return nullptr;
  }
  const Sample& run = source->rebuilt->run.value();
  const double launches = median_of(baselines, [](auto* each) { return each->gpu.launches; });
  return run.gpu.has_timeline() && static_cast<double>(run.gpu.launches) >=
                                       (1 - thresholds.unmatched_share) * launches
             ? &run
             : nullptr;
}

/// Work overlaps more where the host is quicker, which the profile's own busy time cannot show.
void take_busy_share(StepSummary& step, const Sample& rebuilt) {
  const auto loop =
      std::ranges::find(rebuilt.gpu.loops, static_cast<std::size_t>(step.total), &Steps::count);
  if (loop == rebuilt.gpu.loops.end()) {
    return;
  }
  const auto from = static_cast<std::size_t>(step.window_from.value_or(0));
  const StepRange range = step.window_from
                              ? StepRange{from, from + static_cast<std::size_t>(step.count)}
                              : loop->settled();
  if (const auto gpu = loop->sums_in(range).mean_gpu()) {
    step.baseline_gpu_busy = gpu->busy_share(step.baseline_ns);
  }
}

/// For the profiler that was judged last.
void add_rebuilt_figures(Study& study, const Rebuilt& rebuilt, const Comparison& comparison) {
  ProfilerSummary& profiler = study.figures.experiment.value().profilers.back();
  const std::vector<Verdict>& verdicts = study.judgements.back().verdicts;
  std::tie(profiler.rebuilt, study.rebuilt_words.emplace_back()) = summary_with(rebuilt, verdicts);
  study.judgements.back().hides_kernels |= rebuilt.hides_kernels;
  study.judgements.back().lengthens_kernels = rebuilt.lengthens_kernels;
  // With several stages, the process that is rebuilt need not have the main loop.
  const bool is_one_stage =
      comparison.holds_in_all_pairs([](const Sample& run) { return run.gpu.stages == 1; });
  if (profiler.step && rebuilt.run && comparison.arms.references.empty() && is_one_stage &&
      keeps_durations(verdicts)) {
    take_busy_share(*profiler.step, *rebuilt.run);
  }
}

ExperimentSummary summary_of(const Experiment& experiment, std::span<const Sample> runs) {
  // The stored one is the first of cuperturb's own node, where the program need not run.
  const auto seen = std::ranges::find_if(runs, [](auto& run) { return !run.gpu_name.empty(); });
  return {.command = masked(experiment.command),
          .started = experiment.started,
          .gpu = seen != runs.end() ? seen->gpu_name : experiment.gpu,
          .driver = experiment.driver,
          .seed = experiment.parameters.seed,
          .threshold_percent = experiment.parameters.threshold_percent,
          .seconds = experiment.seconds,
          .stop_reason = stop_reason_names.of(experiment.stop_reason),
          .profilers = {},
          .witness_cost = {},
          .setting = experiment.setting,
          .starts = static_cast<int>(experiment.runs.size() + experiment.discarded.size())};
}

}  // namespace

Study study_experiment(const Experiment& experiment, std::span<const Sample> runs,
                       const std::string& workload) {
  Study study{.warnings = experiment_warnings(experiment, runs)};
  ExperimentSummary& summary = study.figures.experiment.emplace(summary_of(experiment, runs));
  Unprofiled unprofiled = unprofiled_runs(runs);
  bool has_a_pair = false;
  for (std::size_t index = 0; index < experiment.profilers.size(); ++index) {
    const Profiler& profiler = experiment.profilers[index];
    const Comparison comparison = compare_arms(experiment, runs, index);
    study.judgements.push_back({profiler, "", judge(comparison), way_to_more_rounds(experiment)});
    study.activities.push_back(sign_of_profiler(comparison, study.judgements.back().verdicts));
    add_comparison_warnings(comparison, study.warnings);
    const int rounds = static_cast<int>(comparison.arms.attempts.size());
    summary.rounds = std::max(summary.rounds, rounds);
    summary.profilers.push_back({profiler.name, profiler.simulation, rounds, "",
                                 measurements_of(comparison), phase_times_of(comparison),
                                 step_summary_of(comparison, study.judgements.back().verdicts)});
    study.judgements.back().hides_kernels = std::ranges::any_of(
        comparison.arms.attempts,
        [](auto* run) { return run->gpu.whole.gpu.at_work() > 0 && !run->gpu.has_timeline(); });
    if (const Rebuilt* rebuilt = rebuilt_in(runs, {Role::profiled, index})) {
      add_rebuilt_figures(study, *rebuilt, comparison);
      summary.profilers.back().left_a_profile = experiment.parts.empty();
    }
    append(study.figures.breakdown, breakdown_of(comparison));
    has_a_pair |= !comparison.arms.pairs.empty();
    if (experiment.is_job && unprofiled.references.empty() && !comparison.arms.pairs.empty() &&
        comparison.arms.pairs.front().profiled->gpu.has_timeline() &&
        is_true_to_gpu_work(study.judgements.back().verdicts)) {
      // It disturbs no more than the recorder would.
      unprofiled.references = {comparison.arms.pairs.front().profiled};
    }
  }
  summary.provisional = summary.rounds == 1;

  if (const Sample* rebuilt = rebuilt_for_causes(runs, unprofiled.baselines, study.judgements)) {
    unprofiled.references = {rebuilt};
  }
  if (experiment.is_job && std::ranges::count(runs, Arm{Role::reference}, &Sample::arm) == 0) {
    offer_reference(study, std::max(1, experiment.finished_rounds.value_or(1)),
                    has_a_pair && unprofiled.references.empty());
  }
  study.causes = causes_in(unprofiled);
  if (!unprofiled.references.empty()) {
    study.figures.kernel_questions =
        kernel_questions_in(unprofiled.references.front()->gpu.totals, experiment.command);
  }
  name_workload(study, workload.empty() ? base_name(experiment.command.front()) : workload);

  const Decision cost = decide_on_witness_cost(runs, experiment.parameters.threshold_percent / 100);
  if (cost.rounds > 0) {
    summary.witness_cost = evidence_from(cost, "process time", "ns", "supervisor");
  }
  if (cost.increase == Status::found) {
    study.warnings.emplace_back(Reason::witness_costs, cost.change());
  }
  return study;
}

}  // namespace cuperturb
