// The report on a small result: its verdicts and causes. Details went with the traces.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/report.hpp"
#include "analysis/report/upgrade.hpp"
#include "analysis/study/suite.hpp"
#include "analysis/study/upgrade/series.hpp"

namespace cuperturb {
namespace {

Finding finding_from(const StoredVerdict& verdict, const ProfilerResult& profiler) {
  Finding finding{.kind = verdict.kind,
                  .status = verdict.status,
                  .summary = verdict.summary,
                  .advice = verdict.advice,
                  .needs_more_rounds = verdict.needs_more_rounds,
                  .profiler = profiler.name,
                  .program_cost = verdict.program_cost};
  if (finding.summary.empty()) {
    finding.summary =
        verdict.status == Status::ruled_out ? "It is ruled out." : "It does not apply.";
  }
  if (verdict.kind == FindingKind::slowdown || verdict.kind == FindingKind::speedup) {
    if (const auto ratio = program_time_ratio(profiler)) {
      finding.evidence.push_back(*ratio);
    }
  }
  return finding;
}

/// A workload without a result must not pass for a clean one.
std::vector<Finding> findings_in(const SmallResult& result, const WorkloadResult& workload) {
  std::vector<Finding> findings;
  for (const std::string& name : result.profilers) {
    if (const ProfilerResult* profiler = item_named(workload.profilers, name)) {
      for (const StoredVerdict& verdict : profiler->verdicts) {
        findings.push_back(finding_from(verdict, *profiler));
      }
      continue;
    }
    const Judgement missing = without_result(name, workload.name);
    for (const Verdict& verdict : missing.verdicts) {
      findings.push_back(finding_of(verdict, missing));
    }
  }
  return findings;
}

ExperimentSummary experiment_in(const SmallResult& result, const WorkloadResult& workload) {
  Setting setting = result.setting;
  ExperimentSummary summary{.command = {workload.name},
                            .started = result.started,
                            .gpu = setting["gpu"],
                            .driver = setting["driver"],
                            .threshold_percent = result.threshold_percent,
                            .stop_reason = workload.stop_reason,
                            .profilers = {},
                            .witness_cost = {},
                            .setting = result.setting};
  for (const ProfilerResult& profiler : workload.profilers) {
    const auto ratio = program_time_ratio(profiler);
    summary.profilers.push_back(
        {profiler.name, profiler.is_simulation, ratio ? ratio->rounds : 0, "", {}});
    summary.rounds = std::max(summary.rounds, summary.profilers.back().rounds);
  }
  summary.provisional = summary.rounds == 1;
  return summary;
}

void add_workload(Report& report, const SmallResult& result, const WorkloadResult& workload) {
  report.suite->workloads.push_back({workload.name, "", std::nullopt});
  if (workload.state == WorkloadResult::State::measured) {
    report.suite->workloads.back().experiment = experiment_in(result, workload);
  } else {
    report.warnings.push_back(fmt::format("{}: {}", workload.name, workload.problem));
  }
  for (Finding& finding : findings_in(result, workload)) {
    finding.workload = workload.name;
    report.findings.push_back(std::move(finding));
  }
  for (Cause cause : workload.causes) {
    cause.workload = workload.name;
    report.causes.push_back(std::move(cause));
  }
}

}  // namespace

Report report_small_result(const std::filesystem::path& path, const AnalysisOptions& options) {
  if (options.threshold_percent || !options.metrics.empty()) {
    throw InputError(path.string() +
                     " is a small result, whose runs are gone: it cannot be judged by another "
                     "threshold or metric");
  }
  const SmallResult result = read_small_result(path);
  if (!result.failure.empty()) {
    throw InputError(
        fmt::format("{} says that nothing could be run: {}", path.string(), result.failure));
  }
  Report report;
  report.suite = SuiteSummary{result.profilers, {}, result.seconds};
  report.warnings = result.warnings;
  std::vector<std::string> names;
  for (const WorkloadResult& workload : result.workloads) {
    names.push_back(workload.name);
    if (workload.name == options.workload.value_or(workload.name)) {
      add_workload(report, result, workload);
    }
  }
  if (options.workload && report.suite->workloads.empty()) {
    throw InputError(fmt::format("{} has no workload '{}'; it has {}", path.string(),
                                 *options.workload, fmt::join(names, ", ")));
  }
  if (options.workload && report.suite->workloads.front().experiment) {
    report.experiment = report.suite->workloads.front().experiment;
    report.suite.reset();
  }
  return report;
}

}  // namespace cuperturb
