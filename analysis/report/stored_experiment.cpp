#include "analysis/report/stored_experiment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/model/append.hpp"
#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/report/experiment_report.hpp"
#include "analysis/report/left_out_runs.hpp"
#include "analysis/report/ranks_report.hpp"
#include "analysis/report/views/views.hpp"

namespace cuperturb {

StoredExperiment::StoredExperiment(const std::filesystem::path& folder,
                                   const AnalysisOptions& options)
    : folder_(folder),
      plan_(read_experiment(folder)),
      only_rank_(options.rank),
      views_(options.views) {
  Parameters& parameters = plan_.parameters;
  parameters.threshold_percent = options.threshold_percent.value_or(parameters.threshold_percent);
  append(parameters.metrics, options.metrics);
  for (const RunEntry& entry : plan_.runs) {
    try {
      runs_.push_back(measure_stored_run(folder, plan_, entry));
    } catch (const InputError& problem) {
      left_out_.push_back(fmt::format("Run {} is left out: {}", entry.folder, problem.what()));
    }
  }
}

Report StoredExperiment::report(const std::string& workload) const {
  const auto part = std::find(plan_.parts.begin(), plan_.parts.end(), workload);
  Report report;
  if (plan_.ranks.exist()) {
    report = report_ranks(plan_, runs_, only_rank_);
  } else if (part != plan_.parts.end()) {
    Experiment alone = plan_;
    alone.command = {plan_.command.front(), workload};
    report = report_experiment(alone, runs_of(workload), workload);
    // Start-up, shut-down and what the process used are not this part's.
    for (ProfilerSummary& profiler : report.experiment.value().profilers) {
      profiler.measurements.clear();
    }
  } else if (plan_.parts.empty()) {
    report = report_experiment(plan_, runs_, workload);
  } else {
    throw InputError(fmt::format("its experiment has no part '{}'", workload));
  }
  explain_left_out_runs(plan_, report);
  append(report.warnings, left_out_);
  report.views = views_of_experiment(folder_, plan_, runs_, workload, report, views_);
  return report;
}

std::vector<Sample> StoredExperiment::runs_of(const std::string& workload) const {
  const auto part = std::find(plan_.parts.begin(), plan_.parts.end(), workload);
  return part == plan_.parts.end() ? runs_ : samples_of_part(runs_, part - plan_.parts.begin());
}

}  // namespace cuperturb
