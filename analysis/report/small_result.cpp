// Makes a small result from a stored suite result or experiment, and a report from that.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <future>

#include "analysis/model/lists.hpp"
#include "analysis/report/phrases.hpp"
#include "analysis/report/report.hpp"
#include "analysis/study/secrets.hpp"
#include "analysis/study/study.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

StoredVerdict verdict_from(const Finding& finding) {
  if (finding.status == Status::found || finding.status == Status::inconclusive) {
    return {finding.kind,   finding.status,       finding.needs_more_rounds, finding.summary,
            finding.advice, finding.program_cost, finding.is_harmless};
  }
  return {finding.kind, finding.status};
}

void take_facts(SmallResult& result, const Experiment& plan) {
  if (result.started.empty()) {
    result.started = plan.started;
    result.threshold_percent = plan.parameters.threshold_percent;
  }
  for (const Metric& metric : plan.parameters.metrics) {
    result.metrics.insert(metric.name);
  }
  result.setting.insert(plan.setting.begin(), plan.setting.end());
  for (const auto& [name, value] : {std::pair("gpu", plan.gpu), std::pair("driver", plan.driver)}) {
    if (!value.empty() && !plan.candidate) {
      result.setting.emplace(name, value);
    }
  }
}

std::vector<WorkloadResult> workloads_in(const fs::path& folder, const SuiteEntry& entry,
                                         const std::vector<Metric>& metrics, SmallResult& result) {
  const StoredExperiment experiment(folder, {.metrics = metrics});
  take_facts(result, experiment.plan());
  std::vector<WorkloadResult> workloads;
  for (const std::string& name : entry.workloads) {
    const Report report = report_of(experiment.study(name));
    auto [workload, problem] = measure_workload(experiment, folder, name);
    workload.problem = text_of(problem);
    workload.causes = report.causes;
    for (ProfilerResult& profiler : workload.profilers) {
      for (const Finding& finding : report.findings) {
        if (finding.profiler == profiler.name) {
          profiler.verdicts.push_back(verdict_from(finding));
        }
      }
    }
    workloads.push_back(std::move(workload));
    // The same under each driver, so that what they share is told once.
    const std::string label = entry.folder.substr(0, entry.folder.find('/')) + ": ";
    for (const std::string& warning : report.warnings) {
      append_once(result.warnings, result.is_suite ? label + warning : warning);
    }
  }
  return workloads;
}

void add_entry(SmallResult& result, const fs::path& folder, const SuiteEntry& entry,
               const std::vector<Metric>& metrics) {
  std::vector<WorkloadResult> workloads;
  try {
    workloads = workloads_in(folder / entry.folder, entry, metrics, result);
  } catch (const InputError& problem) {
    for (const std::string& name : entry.workloads) {
      workloads.push_back({name, WorkloadResult::State::missing, problem.what()});
    }
  }
  const auto has_failed = [](auto& each) { return each.state == WorkloadResult::State::failed; };
  const bool has_a_culprit = std::ranges::any_of(workloads, has_failed);
  for (WorkloadResult& workload : workloads) {
    if (!entry.failure.empty() && (has_failed(workload) || !has_a_culprit)) {
      workload.state = WorkloadResult::State::failed;
      workload.problem = entry.failure;
    } else if (has_a_culprit && workload.state == WorkloadResult::State::missing) {
      workload.problem = "Another workload in its process failed.";
    }
  }
  append(result.workloads, std::move(workloads));
}

/// The path of a result often holds the name of its host.
void forget_folder(SmallResult& result, const fs::path& folder) {
  const auto forget = [&folder](std::string& text) {
    for (const fs::path& form : {fs::absolute(folder), folder}) {
      if (form != ".") {
        boost::replace_all(text, (form / "").string(), "");
      }
    }
  };
  std::ranges::for_each(result.warnings, forget);
  std::ranges::for_each(result.workloads, forget, &WorkloadResult::problem);
}

SmallResult result_of(const Suite& suite, const fs::path& folder,
                      const std::vector<Metric>& metrics) {
  std::error_code error;
  SmallResult result{.is_suite = fs::exists(folder / suite_file_name, error),
                     .seconds = suite.seconds,
                     .profilers = suite.profilers};
  for (const SuiteEntry& entry : suite.entries) {
    add_entry(result, folder, entry, metrics);
  }
  forget_folder(result, folder);
  return result;
}

Finding finding_from(const StoredVerdict& verdict, const ProfilerResult& profiler) {
  Finding finding{.kind = verdict.kind,
                  .status = verdict.status,
                  .summary = verdict.summary,
                  .advice = verdict.advice,
                  .needs_more_rounds = verdict.needs_more_rounds,
                  .profiler = profiler.name,
                  .program_cost = verdict.program_cost,
                  .is_harmless = verdict.is_harmless};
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
                            .driver = result.driver.empty() ? setting["driver"] : result.driver,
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
    finding.lacks_gpu_work =
        finding.status == Status::not_applicable &&
        std::ranges::count(workload.series, Measure::bursts, &Series::measure) == 0;
    report.findings.push_back(std::move(finding));
  }
  for (Cause cause : workload.causes) {
    cause.workload = workload.name;
    report.causes.push_back(std::move(cause));
  }
}

}  // namespace

SmallResult make_small_result(const fs::path& folder, const std::vector<Metric>& metrics) {
  const Suite suite = suite_in(folder);
  // A trial waits for this at each look.
  std::vector<std::future<SmallResult>> under_drivers(suite.candidates.size());
  for (std::size_t index = 0; index < suite.candidates.size(); ++index) {
    under_drivers[index] = std::async(std::launch::async, [&, index] {
      return result_of(suite_under(suite, folder, index), folder, metrics);
    });
  }
  SmallResult result = result_of(suite, folder, metrics);
  for (std::size_t index = 0; index < suite.candidates.size(); ++index) {
    result.candidates.push_back(under_drivers[index].get());
    SmallResult& candidate = result.candidates.back();
    candidate.driver = suite.candidates[index];
    // If the program fails at once under it, it has seen nothing of the machine.
    std::ranges::copy_if(result.setting, std::inserter(candidate.setting, candidate.setting.end()),
                         [](const auto& entry) { return !entry.first.starts_with("driver."); });
  }
  return masked(std::move(result));
}

Report report_small_result(const std::filesystem::path& path, const AnalysisOptions& options) {
  if (options.threshold_percent || !options.metrics.empty()) {
    throw InputError(path.string() +
                     " is a small result, whose runs are gone: it cannot be judged by another "
                     "threshold or metric");
  }
  const SmallResult whole = masked(read_small_result(path));
  if (!whole.failure.empty()) {
    throw InputError(
        fmt::format("{} says that nothing could be run: {}", path.string(), whole.failure));
  }
  const auto candidate =
      candidate_named(transformed(whole.candidates, &SmallResult::driver), options.driver);
  const SmallResult& result = candidate ? whole.candidates[*candidate] : whole;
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
