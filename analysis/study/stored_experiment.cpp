#include "analysis/study/stored_experiment.hpp"

#include <algorithm>

#include "analysis/checks/speed.hpp"
#include "analysis/measure/program.hpp"
#include "analysis/read/program_output.hpp"
#include "analysis/read/stored/documents.hpp"
#include "analysis/study/correction/rebuilt_samples.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/secrets.hpp"

namespace cuperturb {
namespace {

Sample missing_rank(const Arm& arm, int round) {
  Sample sample;
  sample.arm = arm;
  sample.round = round;
  sample.ending = Ending::interrupted;
  sample.is_missing = true;
  return sample;
}

Sample measure_rank(const std::filesystem::path& experiment_folder, const Experiment& experiment,
                    RunEntry entry, int rank) {
  entry.folder += "/" + rank_folder_name(rank);
  Sample missing = missing_rank(entry.arm, entry.round);
  const std::filesystem::path folder = run_folder(experiment_folder, entry);
  if (std::error_code ignored; std::filesystem::exists(folder / supervision_file_name, ignored)) {
    try {
      return measure_stored_run(experiment_folder, experiment_of_rank(experiment, rank), entry);
    } catch (const InputError& problem) {
      missing.warnings.emplace_back(Reason::quoted, problem.what());
    }
  }
  return missing;
}

std::optional<int> first_failed_rank(const Sample& run) {
  const auto failed = std::ranges::find_if(run.ranks, [](const Sample& rank) {
    return !rank.succeeded() && rank.ending != Ending::interrupted;
  });
  return failed == run.ranks.end() ? std::nullopt
                                   : std::optional(static_cast<int>(failed - run.ranks.begin()));
}

/// A rank's failure says more than the launcher's exit status. Where the launcher alone fails or
/// hangs, that is every rank's fate.
void reconcile_endings(Sample& run) {
  const auto failed = run.failed_rank = first_failed_rank(run);
  const bool is_launchers_verdict = run.ending == Ending::exited || run.ending == Ending::stopped;
  if (failed && is_launchers_verdict) {
    run.ending = run.ranks[*failed].ending;
    run.code = run.ranks[*failed].code;
  }
  const bool all_are_there = std::ranges::none_of(run.ranks, &Sample::is_missing);
  for (Sample& rank : run.ranks) {
    if (run.ending == Ending::interrupted || (!run.succeeded() && !failed && all_are_there)) {
      rank.ending = run.ending;
      rank.code = run.code;
    } else if (run.ending == Ending::load_failed && rank.ending == run.ending) {
      rank.code = run.code;
    }
  }
}

/// Often only one rank, or the client, prints a figure that speaks for the whole job.
void share_metrics(Sample& run) {
  for (std::size_t metric = 0; metric < run.metrics.size(); ++metric) {
    std::optional<double>& shared = run.metrics[metric];
    for (Sample& rank : run.ranks) {
      rank.metrics.resize(run.metrics.size());
      shared = shared ? shared : rank.metrics[metric];
    }
    for (Sample& rank : run.ranks) {
      rank.metrics[metric] = rank.metrics[metric] ? rank.metrics[metric] : shared;
    }
  }
}

Sample measure_launched_run(const std::filesystem::path& experiment_folder,
                            const Experiment& experiment, const RunEntry& entry) {
  Experiment launcher_alone = experiment;
  launcher_alone.ranks = {};
  Sample run = measure_stored_run(experiment_folder, launcher_alone, entry);
  for (int number = 0; number < experiment.ranks.count; ++number) {
    Sample& rank =
        run.ranks.emplace_back(measure_rank(experiment_folder, experiment, entry, number));
    run.uses_cuda |= rank.uses_cuda;
    rank.load_ns = run.load_ns;
    rank.gpu_condition = run.gpu_condition;
  }
  reconcile_endings(run);
  share_metrics(run);
  return run;
}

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

Experiment experiment_of_rank(Experiment experiment, int rank) {
  experiment.ranks.launcher.clear();
  for (Profiler& profiler : experiment.profilers) {
    if (!experiment.ranks.is_profiled(rank)) {
      profiler = {.name = profiler.name, .simulation = profiler.simulation};
    }
  }
  return experiment;
}

Sample measure_stored_run(const std::filesystem::path& experiment_folder,
                          const Experiment& experiment, const RunEntry& entry) {
  if (experiment.ranks.exist()) {
    return measure_launched_run(experiment_folder, experiment, entry);
  }
  const std::filesystem::path folder = run_folder(experiment_folder, entry);
  const Run run = read_run(folder);
  const ProfilerWindow window =
      entry.arm.profiler ? experiment.profilers.at(*entry.arm.profiler).window : ProfilerWindow{};
  Sample sample = measure_run(run, experiment.command_in(entry.arm), window);
  sample.arm = entry.arm;
  sample.round = entry.round;
  sample.starts_container = static_cast<bool>(container_warning(experiment.command));
  for (const Metric& metric : experiment.parameters.metrics) {
    const PrintedFigures printed = read_metric(folder, metric);
    add_printed(sample, printed.values);
    if (printed.is_partial) {
      sample.warnings.emplace_back(Reason::output_was_cut, metric.name);
    }
  }
  if (const auto& measured = run.supervision.measured; measured && !experiment.hooks.load.empty()) {
    sample.load_ns = static_cast<double>(measured->length());
  }
  if (!experiment.parts.empty()) {
    sample.parts =
        measure_parts(run, experiment, window, read_named_windows(folder / parts_file_name));
  }
  return sample;
}

std::vector<Sample> samples_of_part(std::span<const Sample> runs, std::size_t part) {
  return transformed(runs, [part](const Sample& run) {
    Sample own = run.parts.at(part);
    std::tie(own.arm, own.round, own.metrics) = std::tie(run.arm, run.round, run.metrics);
    return own;
  });
}

std::vector<Sample> samples_of_rank(std::span<const Sample> runs, int rank) {
  std::vector<Sample> samples;
  for (const Sample& run : runs) {
    samples.push_back(rank < std::ssize(run.ranks) ? run.ranks[rank]
                                                   : missing_rank(run.arm, run.round));
    samples.back().arm = run.arm;
    samples.back().round = run.round;
    samples.back().is_missing &= run.ending != Ending::interrupted;
  }
  return samples;
}

StoredExperiment::StoredExperiment(const std::filesystem::path& folder,
                                   const AnalysisOptions& options)
    : folder_(folder),
      plan_(read_experiment(folder)),
      only_rank_(options.rank),
      is_drawn_(options.views != ViewDetail::none) {
  for (Profiler& profiler : plan_.profilers) {
    profiler.name = masked(profiler.name);
  }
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
  add_rebuilt(folder, plan_, runs_);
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
