#include "analysis/report/experiment_report.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>

#include "analysis/checks/detectors.hpp"
#include "analysis/checks/verdicts.hpp"
#include "analysis/model/append.hpp"
#include "analysis/model/names.hpp"
#include "analysis/report/breakdown.hpp"
#include "analysis/report/cause_ranking.hpp"
#include "analysis/report/experiment_warnings.hpp"
#include "analysis/report/phase_times.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

Decision decide_on(const std::vector<RunPair>& pairs, double Sample::*figure,
                   const DecisionRule& rule) {
  std::vector<Paired> values;
  values.reserve(pairs.size());
  for (const RunPair& pair : pairs) {
    values.push_back({pair.baseline->*figure, pair.profiled->*figure});
  }
  return decide(values, rule);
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
    const Decision decision = decide_on(comparison.arms.pairs, figure, comparison.rule);
    if (decision.rounds > 0) {
      measurements.push_back(evidence_from(decision, metric, unit, "supervisor"));
    }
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

std::string activity_of(const Comparison& comparison, const std::vector<Finding>& findings) {
  const Arms& arms = comparison.arms;
  std::set<std::string> libraries;
  for (const Sample* run : arms.attempts) {
    if (run->recorder_attached) {
      return "the recorder attached";
    }
    if (run->collection &&
        comparison.profiler.window.trigger == ProfilerWindow::Trigger::announced) {
      return "it opened its window";
    }
    libraries.insert(run->tool_libraries.begin(), run->tool_libraries.end());
  }
  for (const Sample* run : arms.baselines) {
    std::erase_if(libraries,
                  [run](const auto& name) { return run->tool_libraries.contains(name); });
  }
  if (!libraries.empty() && comparison.profiler.recorder_mode.empty()) {
    return "the program loaded " + boost::join(libraries, ", ");
  }
  const bool changed = std::any_of(findings.begin(), findings.end(), [](const Finding& finding) {
    return finding.status == Status::found;
  });
  return changed ? "it changed the program" : "";
}

/// Bare runs take the baseline's place here, and the baseline the profiled run's.
Decision decide_on_witness_cost(std::span<const Sample> runs, DecisionRule rule) {
  std::vector<RunPair> pairs = pair_with_baseline(runs, {Role::bare});
  for (RunPair& pair : pairs) {
    std::swap(pair.baseline, pair.profiled);
  }
  rule.looks = rule.comparisons = 1;
  return decide_on(pairs, &Sample::process_ns, rule);
}

void name_workload(Report& report, const std::string& workload) {
  const auto name_each = [&workload](auto& items) {
    for (auto& item : items) {
      item.workload = workload;
    }
  };
  name_each(report.findings);
  name_each(report.causes);
  name_each(report.breakdown);
  name_each(report.kernel_questions);
}

ExperimentSummary summary_of(const Experiment& experiment) {
  return {.command = experiment.command,
          .started = experiment.started,
          .gpu = experiment.gpu,
          .driver = experiment.driver,
          .seed = experiment.parameters.seed,
          .threshold_percent = experiment.parameters.threshold_percent,
          .seconds = experiment.seconds,
          .stop_reason = stop_reason_names.of(experiment.stop_reason),
          .profilers = {},
          .witness_cost = {},
          .setting = experiment.setting};
}

}  // namespace

Report report_experiment(const Experiment& experiment, std::span<const Sample> runs,
                         const std::string& workload) {
  Report report;
  ExperimentSummary summary = summary_of(experiment);
  report.warnings = experiment_warnings(experiment, runs);
  for (std::size_t index = 0; index < experiment.profilers.size(); ++index) {
    const Comparison comparison(experiment, runs, index);
    std::vector<Finding> findings = detect_all(comparison);
    const int rounds = static_cast<int>(comparison.arms.attempts.size());
    summary.rounds = std::max(summary.rounds, rounds);
    summary.profilers.push_back({comparison.profiler.name, comparison.profiler.simulation, rounds,
                                 activity_of(comparison, findings), measurements_of(comparison),
                                 phase_times_of(comparison)});
    add_comparison_warnings(comparison, summary.profilers.back(), report.warnings);
    append(report.findings, std::move(findings));
    append(report.breakdown, breakdown_of(comparison));
  }
  const Unprofiled unprofiled = unprofiled_runs(runs);
  report.causes = causes_in(unprofiled);
  if (!unprofiled.references.empty()) {
    report.kernel_questions =
        kernel_questions_in(unprofiled.references.front()->gpu.ledger, experiment.command);
  }
  name_workload(report, workload.empty() ? base_name(experiment.command.front()) : workload);

  summary.provisional = summary.rounds == 1;

  const Decision cost =
      decide_on_witness_cost(runs, {experiment.parameters.threshold_percent / 100});
  if (cost.rounds > 0) {
    summary.witness_cost = evidence_from(cost, "process time", "ns", "supervisor");
  }
  if (cost.increase == Status::found) {
    report.warnings.push_back("The witness itself changes the process's time by " +
                              change_text(cost) + ". Both arms carry it.");
  }
  report.experiment = std::move(summary);
  return report;
}

}  // namespace cuperturb
