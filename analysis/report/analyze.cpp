#include "cuperturb/analyze.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/digest/trace_health.hpp"
#include "analysis/readers/native_trace.hpp"
#include "analysis/report/breakdown.hpp"
#include "analysis/report/cause_ranking.hpp"
#include "analysis/report/stored_experiment.hpp"
#include "analysis/report/suite_report.hpp"
#include "analysis/storage/experiment_folder.hpp"
#include "analysis/timeline/summary.hpp"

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

/// Causes need the witness's calls beside the recorder's timeline, as `record` leaves them.
void explain_traces(const TraceFolder& content, Report& report) {
  Program program;
  for (const ProcessTrace& trace : content.traces) {
    (trace.source == format::Source::witness ? program.witness_traces : program.recorder_traces)
        .push_back(&trace);
  }
  const GpuWork work = gpu_work_of(program);
  const std::vector<std::string>& command = content.traces.front().arguments;
  report.causes = causes_in(work, command);
  report.breakdown = breakdown_of(work);
  report.kernel_questions = kernel_questions_in(work.ledger, command);
  if (work.empty() && report.timeline && report.timeline->kernels > 0) {
    report.warnings.emplace_back(
        "Causes were not looked for: they need the witness's trace of the same process, which "
        "'cuperturb record' keeps in the same folder.");
  }
}

Report analyze_traces(const TraceFolder& content) {
  Report report;
  report.warnings = content.unreadable;
  std::vector<const Timeline*> timelines;
  for (const ProcessTrace& trace : content.traces) {
    const std::vector<std::string> warnings = trace_warnings(trace);
    report.warnings.insert(report.warnings.end(), warnings.begin(), warnings.end());
    if (trace.timeline.can_tell.operations) {
      timelines.push_back(&trace.timeline);
    }
  }
  if (timelines.empty()) {
    report.warnings.emplace_back("No GPU timeline was recorded.");
  }
  report.timeline = summarize(timelines);
  explain_traces(content, report);
  return report;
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
  refuse_workload(path, options);
  if (!is_folder) {
    TraceFolder content;
    content.traces.push_back(read_native_trace(path));
    return analyze_traces(content);
  }

  const TraceFolder content = read_trace_folder(path);
  if (content.traces.empty()) {
    throw InputError(content.unreadable.empty()
                         ? fmt::format("{} holds no {}, no {} and no {} file", path.string(),
                                       suite_file_name, experiment_file_name,
                                       format::file_extension)
                         : content.unreadable.front());
  }
  return analyze_traces(content);
}

}  // namespace

Report analyze(const fs::path& path, const AnalysisOptions& options) {
  Report report = analyze_path(path, options);
  if (options.rank && !(report.experiment && report.experiment->ranks)) {
    throw InputError(path.string() + " was not run under a launcher, so it has no ranks");
  }
  report.path = path.string();
  return report;
}

}  // namespace cuperturb
