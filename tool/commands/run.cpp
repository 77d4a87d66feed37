#include <fmt/core.h>

#include "analysis/report/wording.hpp"
#include "analysis/statistics/stopping.hpp"
#include "tool/cli/experiment_options.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/commands/commands.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/presets.hpp"
#include "tool/experiment/runner.hpp"
#include "tool/experiment/schedule.hpp"
#include "tool/explain/explainer.hpp"
#include "tool/machine/executable.hpp"
#include "tool/machine/installation.hpp"

namespace cuperturb {
namespace {

Syntax run_syntax() {
  return {
      "run",
      "-- COMMAND...",
      "Runs COMMAND with and without each profiler, in shuffled rounds, and says what changed.\n"
      "A profiler is a command prefix such as 'nsys profile' or 'taskset -c 0', or a preset:\n" +
          describe_presets(),
      {{"profiler,p", "PROFILER", "a profiler to test; may be repeated (cupti)", true},
       output_option(),
       {"runs", "N", "run exactly N rounds"},
       {"max-runs", "N", "stop when sure, or after N rounds (30)"},
       {"max-time", "S", "start no round that would end after S seconds"},
       {"warmup", "N", "unmeasured runs to begin with (1)"},
       seed_option(),
       {"quick", nullptr, "one pair of runs: structural findings only, marked provisional"},
       {"explain", nullptr, "after a finding, find by experiment which settings cause it"},
       {"dry-run", nullptr, "print the planned runs and stop"},
       threshold_option(),
       timeout_option(),
       metric_option(),
       details_option(),
       format_option(),
       fail_on_option()},
      true};
}

Experiment requested_experiment(const CommandLine& line) {
  if (line.has("quick") && (line.has("runs") || line.has("max-runs"))) {
    throw InputError("--runs, --max-runs and --quick each set the number of rounds; give only one");
  }
  Experiment experiment;
  experiment.command = line.operands();
  experiment.parameters =
      requested_parameters(line, line.has("quick") ? std::optional(1) : std::nullopt);
  require_executable(experiment.command.front(), "program");
  installation::require_witness();
  experiment.profilers = requested_profilers(line, {default_profiler});
  return experiment;
}

Plan plan_of(const Experiment& experiment) {
  Plan plan{{{"baseline", command_text(experiment.command)}},
            experiment.parameters.warmup,
            experiment.parameters.seed,
            planned_looks(experiment.parameters),
            {}};
  for (const Profiler& profiler : experiment.profilers) {
    Arguments words = profiler.variables;
    words.insert(words.end(), profiler.prefix.begin(), profiler.prefix.end());
    words.insert(words.end(), experiment.command.begin(), experiment.command.end());
    const std::string& mode = profiler.recorder_mode;
    plan.commands.emplace_back(
        profiler.name + (profiler.simulation ? " (a simulation)" : ""),
        command_text(words) + (mode.empty() ? "" : "  # with the recorder in mode " + mode));
  }
  const auto names_of = [&experiment](const std::vector<Arm>& arms) {
    Arguments names;
    for (const Arm& arm : arms) {
      names.push_back(arm_text(experiment, arm));
    }
    return names;
  };
  const std::vector<std::size_t> profilers = all_profilers(experiment);
  for (int round = 1; round <= plan.looks.front(); ++round) {
    plan.rounds.push_back({round, names_of(timed_arms(experiment, profilers, round)),
                           names_of(explaining_arms(profilers, round))});
  }
  return plan;
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(run_syntax(), arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  const Format format = requested_format(*line);
  const Gate gate = requested_gate(*line);
  const Experiment experiment = requested_experiment(*line);
  if (line->has("dry-run")) {
    const Plan plan = plan_of(experiment);
    fmt::print("{}", format == Format::json ? render_json(plan) : render_text(plan));
    return ExitStatus::finished;
  }
  const std::filesystem::path folder = claim_output_folder(requested_output(*line));
  StopReason reason = run_experiment(experiment, folder);
  if (line->has("explain") && reason != StopReason::interrupted && !explain_findings(folder)) {
    reason = StopReason::interrupted;
  }
  // From the stored files, so that `report` gives the same answer later.
  const Report report = analyze(folder);
  print_report(report, format, line->has("details"));
  return reason == StopReason::interrupted ? ExitStatus::interrupted : gate.status_for(report);
}

}  // namespace cuperturb
