#include "analysis/report/experiment_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/model/names.hpp"
#include "analysis/report/container_warning.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

void warn_once(std::vector<std::string>& warnings, std::string warning) {
  if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end()) {
    warnings.push_back(std::move(warning));
  }
}

const char* early_end_warning(StopReason reason) {
  switch (reason) {
    case StopReason::unfinished:
      return "The experiment is still running, or was killed.";
    case StopReason::interrupted:
      return "The experiment was interrupted; 'cuperturb run --resume' carries on with it.";
    case StopReason::program_failed:
      return "The experiment ended early: the program failed without a profiler, --prepare failed, "
             "or a profiler never started it.";
    case StopReason::out_of_time:
      return "The experiment reached --max-time before every check was settled.";
    default:
      return nullptr;
  }
}

void add_run_warnings(const Experiment& experiment, const Sample& run,
                      std::vector<std::string>& warnings) {
  const std::string arm = run.arm.profiler && run.arm.role == Role::profiled
                              ? experiment.profilers[*run.arm.profiler].name
                              : role_names.of(run.arm.role);
  for (const std::string& warning : run.warnings) {
    warn_once(warnings, fmt::format("[{}] {}", arm, warning));
  }
  const bool is_aside = run.arm.role == Role::reference || run.arm.role == Role::bare;
  if (is_aside && !run.succeeded()) {
    warn_once(warnings, fmt::format("[{}] The program {}, so that run is not used.", arm,
                                    ending_text(run.ending, run.code)));
  }
  if (run.gpu_condition && run.gpu_condition->throttled) {
    warn_once(warnings, "The GPU was throttled by heat or power during some runs.");
  }
  if (run.gpu_condition && run.gpu_condition->other_processes > 0) {
    warn_once(warnings, "Other processes were using the GPU during some runs.");
  }
}

void add_metric_warnings(const Experiment& experiment, std::span<const Sample> runs,
                         std::vector<std::string>& warnings) {
  const std::vector<Metric>& metrics = experiment.parameters.metrics;
  for (std::size_t index = 0; index < metrics.size(); ++index) {
    if (!runs.empty() && std::none_of(runs.begin(), runs.end(), [index](const Sample& run) {
          return index < run.metrics.size() && run.metrics[index].value_or(0) > 0;
        })) {
      warn_once(warnings, fmt::format("The metric {} matched no number above zero in any run.",
                                      metrics[index].name));
    }
  }
}

}  // namespace

std::vector<std::string> experiment_warnings(const Experiment& experiment,
                                             std::span<const Sample> runs) {
  std::vector<std::string> warnings;
  if (const auto warning = container_warning(experiment.command)) {
    warnings.push_back(*warning);
  }
  for (const Profiler& profiler : experiment.profilers) {
    if (const auto warning = container_warning(profiler.prefix)) {
      warn_once(warnings, *warning);
    }
  }
  if (const char* warning = early_end_warning(experiment.stop_reason)) {
    warnings.emplace_back(warning);
  }
  if (!experiment.witnessed) {
    warnings.emplace_back(
        "The program fails with the witness loaded, so it ran without it and only the supervisor "
        "watched.");
  }
  for (const Sample& run : runs) {
    // What Ctrl-C cut short is no news.
    const bool was_cut_short =
        run.ending == Ending::interrupted && experiment.stop_reason == StopReason::interrupted;
    if (run.arm.role != Role::warmup && !was_cut_short) {
      add_run_warnings(experiment, run, warnings);
    }
  }
  add_metric_warnings(experiment, runs, warnings);
  return warnings;
}

void add_comparison_warnings(const Comparison& comparison, const ProfilerSummary& summary,
                             std::vector<std::string>& warnings) {
  if (const auto gap = comparison.witness_gap()) {
    warn_once(warnings, fmt::format("[{}] Evidence is missing: {}.", summary.name, *gap));
  }
  if (summary.activity.empty() && summary.rounds > 0 && !comparison.profiler.does_nothing()) {
    warn_once(warnings, fmt::format("[{}] Nothing shows that this profiler was active, and one "
                                    "that does nothing changes nothing.",
                                    summary.name));
  }
}

}  // namespace cuperturb
