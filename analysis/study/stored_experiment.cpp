#include "analysis/study/stored_experiment.hpp"

#include <algorithm>

#include "analysis/model/append.hpp"
#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/experiment_warnings.hpp"
#include "analysis/study/ranks.hpp"
#include "analysis/study/stored_runs.hpp"

namespace cuperturb {
namespace {

/// Under a launcher, the one with the gravest finding.
std::optional<int> rank_to_draw(const Study& study) {
  for (const Judgement& judgement : study.judgements) {
    const auto gravest = std::ranges::find(judgement.verdicts, Status::found, &Verdict::status);
    if (gravest != judgement.verdicts.end() && gravest->rank) {
      return gravest->rank;
    }
  }
  return study.figures.experiment.value().shown_rank;
}

}  // namespace

StoredExperiment::StoredExperiment(const std::filesystem::path& folder,
                                   const AnalysisOptions& options)
    : folder_(folder),
      plan_(read_experiment(folder)),
      only_rank_(options.rank),
      is_drawn_(options.views != ViewDetail::none) {
  Parameters& parameters = plan_.parameters;
  parameters.threshold_percent = options.threshold_percent.value_or(parameters.threshold_percent);
  append(parameters.metrics, options.metrics);
  for (const RunEntry& entry : plan_.runs) {
    try {
      runs_.push_back(measure_stored_run(folder, plan_, entry));
    } catch (const InputError& problem) {
      left_out_.emplace_back(Reason::run_unreadable, entry.folder, problem.what());
    }
  }
}

Study StoredExperiment::study(const std::string& workload) const {
  const bool is_part = std::ranges::count(plan_.parts, workload) > 0;
  Study study;
  if (plan_.ranks.exist()) {
    study = study_ranks(plan_, runs_, only_rank_);
  } else if (is_part) {
    Experiment alone = plan_;
    alone.command = {plan_.command.front(), workload};
    study = study_experiment(alone, runs_of(workload), workload);
    // Start-up, shut-down and what the process used are not this part's.
    for (ProfilerSummary& profiler : study.figures.experiment.value().profilers) {
      profiler.measurements.clear();
    }
  } else if (plan_.parts.empty()) {
    study = study_experiment(plan_, runs_, workload);
  } else {
    throw InputError("its experiment has no part '" + workload + "'");
  }
  explain_left_out_runs(plan_, study);
  append(study.warnings, left_out_);
  if (is_drawn_) {
    const std::optional<int> rank = rank_to_draw(study);
    study.shown = {[folder = folder_, plan = rank ? experiment_of_rank(plan_, *rank) : plan_,
                    runs = rank ? samples_of_rank(runs_, *rank) : runs_of(workload),
                    part = is_part ? workload : "", rank,
                    name = study.judgements.empty() ? workload : study.judgements[0].workload] {
      ShownRuns shown = show_experiment(folder, plan, runs, part, rank);
      shown.workload = name;
      return shown;
    }};
  }
  return study;
}

std::vector<Sample> StoredExperiment::runs_of(const std::string& workload) const {
  const auto part = std::ranges::find(plan_.parts, workload);
  return part == plan_.parts.end() ? runs_ : samples_of_part(runs_, part - plan_.parts.begin());
}

}  // namespace cuperturb
