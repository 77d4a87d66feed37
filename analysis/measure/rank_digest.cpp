#include "analysis/measure/rank_digest.hpp"

#include <algorithm>

#include "analysis/read/printed_metrics.hpp"
#include "analysis/read/stored/experiment_folder.hpp"

namespace cuperturb {
namespace {

Sample missing_rank(const Arm& arm, int round) {
  Sample digest;
  digest.arm = arm;
  digest.round = round;
  digest.ending = Ending::interrupted;
  digest.is_missing = true;
  return digest;
}

Sample digest_rank(const std::filesystem::path& experiment_folder, const Experiment& experiment,
                   RunEntry entry, int rank) {
  entry.folder += "/" + rank_folder_name(rank);
  Sample missing = missing_rank(entry.arm, entry.round);
  std::error_code ignored;
  if (std::filesystem::exists(run_folder(experiment_folder, entry) / supervision_file_name,
                              ignored)) {
    try {
      return measure_stored_run(experiment_folder, experiment_of_rank(experiment, rank), entry);
    } catch (const InputError& problem) {
      missing.warnings.emplace_back(problem.what());
    }
  }
  return missing;
}

std::optional<int> first_failed_rank(const Sample& run) {
  const auto failed = std::find_if(run.ranks.begin(), run.ranks.end(), [](const Sample& rank) {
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
  const bool all_are_there = std::none_of(run.ranks.begin(), run.ranks.end(),
                                          [](const Sample& rank) { return rank.is_missing; });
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

Sample digest_launched_run(const std::filesystem::path& experiment_folder,
                           const Experiment& experiment, const RunEntry& entry) {
  Experiment launcher_alone = experiment;
  launcher_alone.ranks = {};
  Sample run = measure_stored_run(experiment_folder, launcher_alone, entry);
  for (int number = 0; number < experiment.ranks.count; ++number) {
    Sample& rank =
        run.ranks.emplace_back(digest_rank(experiment_folder, experiment, entry, number));
    run.uses_cuda |= rank.uses_cuda;
    rank.load_ns = run.load_ns;
    rank.gpu_condition = run.gpu_condition;
  }
  reconcile_endings(run);
  share_metrics(run);
  return run;
}

std::vector<Sample> samples_of_rank(std::span<const Sample> runs, int rank) {
  std::vector<Sample> digests;
  for (const Sample& run : runs) {
    digests.push_back(rank < std::ssize(run.ranks) ? run.ranks[rank]
                                                   : missing_rank(run.arm, run.round));
    digests.back().arm = run.arm;
    digests.back().round = run.round;
    digests.back().is_missing &= run.ending != Ending::interrupted;
  }
  return digests;
}

}  // namespace cuperturb
