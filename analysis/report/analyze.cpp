#include "cuperturb/analyze.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/digest/trace_health.hpp"
#include "analysis/readers/native_trace.hpp"
#include "analysis/report/experiment_report.hpp"
#include "analysis/storage/experiment_folder.hpp"
#include "analysis/timeline/summary.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

Report analyze_experiment(const fs::path& folder, const AnalysisOptions& options) {
  Experiment experiment = read_experiment(folder);
  Parameters& parameters = experiment.parameters;
  parameters.threshold_percent = options.threshold_percent.value_or(parameters.threshold_percent);
  parameters.metrics.insert(parameters.metrics.end(), options.metrics.begin(),
                            options.metrics.end());

  std::vector<RunDigest> runs;
  std::vector<std::string> left_out;
  for (const RunEntry& entry : experiment.runs) {
    try {
      runs.push_back(digest_stored_run(folder, experiment, entry));
    } catch (const InputError& problem) {
      left_out.push_back(fmt::format("Run {} is left out: {}", entry.folder, problem.what()));
    }
  }
  Report report = report_experiment(experiment, runs);
  report.warnings.insert(report.warnings.end(), left_out.begin(), left_out.end());
  return report;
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
  return report;
}

Report analyze_path(const fs::path& path, const AnalysisOptions& options) {
  std::error_code error;
  if (!fs::is_directory(path, error)) {
    if (path.filename() == experiment_file_name) {
      return analyze_experiment(path.has_parent_path() ? path.parent_path() : ".", options);
    }
    TraceFolder content;
    content.traces.push_back(read_native_trace(path));
    return analyze_traces(content);
  }
  if (fs::exists(path / experiment_file_name, error)) {
    return analyze_experiment(path, options);
  }
  const TraceFolder content = read_trace_folder(path);
  if (content.traces.empty()) {
    throw InputError(content.unreadable.empty()
                         ? fmt::format("{} holds no {} and no {} file", path.string(),
                                       experiment_file_name, format::file_extension)
                         : content.unreadable.front());
  }
  return analyze_traces(content);
}

}  // namespace

Report analyze(const fs::path& path, const AnalysisOptions& options) {
  Report report = analyze_path(path, options);
  report.path = path.string();
  return report;
}

}  // namespace cuperturb
