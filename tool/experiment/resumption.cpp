#include "tool/experiment/resumption.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/read/stored/documents.hpp"
#include "analysis/stats/paired_rounds.hpp"

namespace cuperturb {
namespace {

void extend_rounds(Experiment& experiment, int rounds) {
  const int finished = experiment.finished_rounds.value_or(0);
  if (rounds <= finished) {
    throw InputError(
        fmt::format("--runs counts all rounds, and the experiment has {} already", finished));
  }
  Parameters& parameters = experiment.parameters;
  parameters.earlier_looks += static_cast<int>(std::ranges::count_if(
      planned_looks(experiment), [finished](int look) { return look > 1 && look <= finished; }));
  parameters.runs = rounds;
  // The second round makes the runs that --quick left out.
  parameters.slow_run_seconds.reset();
  parameters.slow_warmup_counts = false;
  experiment.left_out.clear();
}

}  // namespace

Experiment read_unfinished(const std::filesystem::path& folder, const Resumption& resumption) {
  if (std::error_code ignored; std::filesystem::exists(folder / suite_file_name, ignored)) {
    throw InputError(
        fmt::format("{} is a suite result; only one experiment can be resumed", folder.string()));
  }
  Experiment experiment = read_experiment(folder);
  const StopReason reason = experiment.stop_reason;
  if (!resumption.runs && (reason == StopReason::settled || reason == StopReason::all_rounds)) {
    throw InputError(
        fmt::format("the experiment in {} has finished; 'cuperturb report' shows its result, and "
                    "--runs gives it more rounds",
                    folder.string()));
  }
  if (reason == StopReason::out_of_time && !resumption.max_seconds) {
    throw InputError(fmt::format(
        "the experiment in {} has used up its --max-time; give a larger one", folder.string()));
  }
  if (!experiment.finished_rounds) {
    throw InputError(fmt::format(
        "the experiment in {} was made by an earlier cuperturb, which stored too little to resume "
        "it",
        folder.string()));
  }
  if (experiment.ranks.exist() && resumption.launcher.empty()) {
    throw InputError(fmt::format(
        "give --launcher again: the options of '{}' can name hosts, and so were not stored",
        experiment.ranks.launcher.front()));
  }
  if (!experiment.ranks.exist() && !resumption.launcher.empty()) {
    throw InputError(fmt::format("the experiment in {} has no launcher", folder.string()));
  }
  experiment.ranks.launcher = resumption.launcher;
  if (resumption.max_seconds) {
    experiment.parameters.max_seconds = resumption.max_seconds;
  }
  if (resumption.runs) {
    extend_rounds(experiment, *resumption.runs);
  }
  experiment.stop_reason = StopReason::unfinished;
  return experiment;
}

void discard_unfinished_round(Experiment& experiment, const std::filesystem::path& folder) {
  const int finished = experiment.finished_rounds.value_or(0);
  std::erase_if(experiment.runs,
                [finished](const RunEntry& run) { return finished == 0 || run.round > finished; });
  if (finished == 0) {
    experiment.left_out.clear();
    experiment.is_job = experiment.probes_in_passing = false;
  }
  // A run that was under way when cuperturb was killed has a folder, but no entry.
  std::set<std::string> unused;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(run_folder(folder, {}), ignored)) {
    unused.insert(entry.path().filename());
  }
  for (const RunEntry& run : experiment.runs) {
    unused.erase(run.folder);
  }
  experiment.discarded.assign(unused.begin(), unused.end());
}

void enter_working_folder(const Experiment& experiment, const std::filesystem::path& folder) {
  const std::filesystem::path wanted =
      (std::filesystem::canonical(folder) / experiment.working_folder).lexically_normal();
  std::error_code error;
  if (std::filesystem::equivalent(wanted, ".", error)) {
    return;
  }
  std::filesystem::current_path(wanted, error);
  if (error) {
    throw InputError(fmt::format("cannot enter {}, where the experiment ran: {}", wanted.string(),
                                 error.message()));
  }
  setenv("PWD", std::filesystem::current_path().c_str(), 1);
}

}  // namespace cuperturb
