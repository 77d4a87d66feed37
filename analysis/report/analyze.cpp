#include "cuperturb/analyze.hpp"

#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/report/stored_experiment.hpp"
#include "analysis/report/suite_report.hpp"
#include "analysis/study/traces/trace_report.hpp"
#include "analysis/study/upgrade/sides.hpp"
#include "analysis/study/upgrade/small_result.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

void refuse_workload(const fs::path& path, const AnalysisOptions& options) {
  if (options.workload) {
    throw InputError(path.string() + " is no suite result, so it has no workloads to pick from");
  }
}

Report analyze_experiment(const fs::path& folder, const AnalysisOptions& options) {
  const Experiment plan = read_experiment(folder);
  if (plan.parts.empty()) {
    refuse_workload(folder, options);
    Report report = StoredExperiment(folder, options).report();
    try {
      report.explanations = read_explanations(folder);
    } catch (const InputError& problem) {
      report.warnings.emplace_back(problem.what());
    }
    return report;
  }
  Suite suite{{}, {{".", plan.parts}}, plan.seconds};
  for (const Profiler& profiler : plan.profilers) {
    suite.profilers.push_back(profiler.name);
  }
  return report_suite(suite, folder, options);
}

/// Empty unless `path` is a fleet.
std::string hint_at_a_member(const fs::path& path) {
  for (const auto& [member, folder] : members_of(path)) {
    if (holds_a_result(folder)) {
      return "; it is a fleet, so name one of its results, such as " + folder.string();
    }
  }
  return "";
}

Report analyze_path(const fs::path& path, const AnalysisOptions& options) {
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  const fs::path folder = is_folder ? path : path.has_parent_path() ? path.parent_path() : ".";
  const auto is_or_holds = [&](const char* name) {
    return is_folder ? fs::exists(path / name, error) : path.filename() == name;
  };
  if (is_or_holds(suite_file_name)) {
    return report_suite(read_suite(folder), folder, options);
  }
  if (is_or_holds(experiment_file_name)) {
    return analyze_experiment(folder, options);
  }
  if (is_small_result(path)) {
    return report_small_result(path, options);
  }
  refuse_workload(path, options);
  try {
    return report_trace(path, options);
  } catch (const InputError& problem) {
    throw InputError(problem.what() + hint_at_a_member(path));
  }
}

}  // namespace

Report analyze(const fs::path& path, const AnalysisOptions& options) {
  Report report = analyze_path(path, options);
  if (options.rank && !(report.experiment && report.experiment->ranks)) {
    throw InputError(
        path.string() +
        (report.traces.empty()
             ? " was not run under a launcher, so it has no ranks"
             : " is no experiment: for one rank of a folder of traces, name its file"));
  }
  report.path = path.string();
  return report;
}

}  // namespace cuperturb
