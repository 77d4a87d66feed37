#include "analysis/report/suite_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/checks/verdicts.hpp"
#include "analysis/model/append.hpp"
#include "analysis/report/stored_experiment.hpp"
#include "analysis/report/views/views.hpp"

namespace cuperturb {
namespace {

/// A workload without a result must not pass for a clean one.
Report without_result(const Suite& suite, const std::string& workload) {
  Report report;
  for (const std::string& profiler : suite.profilers) {
    for (const FindingKind kind : all_finding_kinds()) {
      Finding finding = lacking_evidence("the workload has no result", "See the warnings.");
      finding.kind = kind;
      finding.profiler = profiler;
      finding.workload = workload;
      report.findings.push_back(std::move(finding));
    }
  }
  return report;
}

/// A cell without findings would read as clean.
void require_profilers_of(const Suite& suite, const ExperimentSummary& experiment) {
  if (!std::ranges::equal(experiment.profilers, suite.profilers, {}, &ProfilerSummary::name)) {
    throw InputError("Its experiment ran under other profilers than the suite's.");
  }
}

std::vector<Report> reports_for(const Suite& suite, const SuiteEntry& entry,
                                const std::filesystem::path& folder,
                                const AnalysisOptions& options) {
  std::vector<Report> reports;
  std::string problem = "It was never run, or its folder is gone.";
  try {
    if (std::error_code error; std::filesystem::exists(folder, error)) {
      const StoredExperiment experiment(folder, options);
      for (const std::string& workload : entry.workloads) {
        Report report = experiment.report(workload);
        require_profilers_of(suite, report.experiment.value());
        reports.push_back(std::move(report));
      }
    }
  } catch (const InputError& error) {
    problem = error.what();
  }
  while (reports.size() < entry.workloads.size()) {
    reports.push_back(without_result(suite, entry.workloads[reports.size()]));
    reports.back().warnings = {problem};
  }
  return reports;
}

/// A warning that every workload of a process has is given once, under its folder's name.
void add_warnings(Report& whole, const SuiteEntry& entry, const std::vector<Report>& reports) {
  if (!entry.failure.empty()) {
    whole.warnings.push_back(fmt::format("{}: {}", entry.folder, entry.failure));
  }
  for (std::size_t index = 0; index < reports.size(); ++index) {
    for (const std::string& warning : reports[index].warnings) {
      const bool is_common = std::all_of(reports.begin(), reports.end(), [&](const Report& other) {
        return std::count(other.warnings.begin(), other.warnings.end(), warning) > 0;
      });
      if (!is_common || index == 0) {
        whole.warnings.push_back(
            fmt::format("{}: {}", is_common ? entry.folder : entry.workloads[index], warning));
      }
    }
  }
}

Report report_on_one(const Suite& suite, const std::filesystem::path& folder,
                     const std::string& workload, const AnalysisOptions& options) {
  std::vector<std::string> known;
  for (const SuiteEntry& entry : suite.entries) {
    if (std::count(entry.workloads.begin(), entry.workloads.end(), workload) > 0) {
      Report report = StoredExperiment(folder / entry.folder, options).report(workload);
      if (!entry.failure.empty()) {
        report.warnings.insert(report.warnings.begin(), entry.failure);
      }
      return report;
    }
    append(known, entry.workloads);
  }
  throw InputError(fmt::format("{} has no workload '{}'; it has {}", folder.string(), workload,
                               fmt::join(known, ", ")));
}

}  // namespace

Report report_suite(const Suite& suite, const std::filesystem::path& folder,
                    const AnalysisOptions& options) {
  if (options.workload) {
    return report_on_one(suite, folder, *options.workload, options);
  }
  Report whole;
  std::vector<std::shared_ptr<const Views>> views;
  SuiteSummary summary{suite.profilers, {}, suite.seconds};
  for (const SuiteEntry& entry : suite.entries) {
    std::vector<Report> reports = reports_for(suite, entry, folder / entry.folder, options);
    add_warnings(whole, entry, reports);
    for (std::size_t index = 0; index < reports.size(); ++index) {
      Report& report = reports[index];
      summary.workloads.push_back(
          {entry.workloads[index], folder / entry.folder, std::move(report.experiment)});
      append(whole.findings, std::move(report.findings));
      append(whole.causes, std::move(report.causes));
      append(whole.breakdown, std::move(report.breakdown));
      append(whole.kernel_questions, std::move(report.kernel_questions));
      views.push_back(report.views);
    }
  }
  whole.suite = std::move(summary);
  whole.views = joined_views(views);
  return whole;
}

}  // namespace cuperturb
