// Makes a small result from a stored suite result or experiment.
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "analysis/model/append.hpp"
#include "analysis/report/phrases.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/upgrade.hpp"
#include "analysis/study/suite.hpp"
#include "analysis/study/upgrade/series.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

StoredVerdict verdict_from(const Finding& finding) {
  if (finding.status == Status::found || finding.status == Status::inconclusive) {
    return {finding.kind,    finding.status, finding.needs_more_rounds,
            finding.summary, finding.advice, finding.program_cost};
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
    if (!value.empty()) {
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
    for (const std::string& warning : report.warnings) {
      const std::string text = result.is_suite ? entry.folder + ": " + warning : warning;
      if (std::ranges::count(result.warnings, text) == 0) {
        result.warnings.push_back(text);
      }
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

}  // namespace

SmallResult make_small_result(const fs::path& folder, const std::vector<Metric>& metrics) {
  std::error_code error;
  SmallResult result{.is_suite = fs::exists(folder / suite_file_name, error)};
  const Suite suite = suite_in(folder);
  result.seconds = suite.seconds;
  result.profilers = suite.profilers;
  for (const SuiteEntry& entry : suite.entries) {
    add_entry(result, folder, entry, metrics);
  }
  forget_folder(result, folder);
  return result;
}

}  // namespace cuperturb
