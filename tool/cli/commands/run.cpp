#include <fmt/core.h>

#include <set>

#include "analysis/model/lists.hpp"
#include "analysis/report/phrases.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/stats/paired_rounds.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/secrets.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/cli/experiment_options.hpp"
#include "tool/cli/hook_options.hpp"
#include "tool/cli/rank_options.hpp"
#include "tool/cli/shared_options.hpp"
#include "tool/experiment/explain/explainer.hpp"
#include "tool/experiment/output_folder.hpp"
#include "tool/experiment/runner.hpp"
#include "tool/experiment/schedule.hpp"
#include "tool/formats/plain_text.hpp"
#include "tool/machine/drivers.hpp"
#include "tool/machine/executable.hpp"
#include "tool/machine/installation.hpp"
#include "tool/profilers/prefix.hpp"
#include "tool/profilers/registry.hpp"
#include "tool/supervise/spawn.hpp"

namespace cuperturb {
namespace {

constexpr double default_slow_run_seconds = 30;

Syntax run_syntax() {
  Syntax syntax{
      "run",
      "-- COMMAND...",
      "Runs COMMAND with and without each profiler, and says what changed. A job with steps\n"
      "is started twice, and again only for an open question; a quick program gets rounds.\n"
      "A profiler is a command prefix such as 'nsys profile' or 'taskset -c 0'; the program's own\n"
      "switch, as in PROFILE=1 or '{command} --profile'; or a preset:\n" +
          describe_presets(),
      {{"profiler,p", "PROFILER", "a profiler to test; may be repeated (cupti)", true},
       driver_option(),
       policy_option(),
       output_option(),
       {"runs", "N", "run exactly N rounds"},
       {"max-runs", "N", "stop when sure of small changes too, or after N rounds (30)"},
       {"max-time", "S", "start no round that would end after S seconds"},
       {"warmup", "N", "unmeasured runs to begin with (1; none for a job)"},
       seed_option(),
       {"quick", nullptr,
        "one pair of runs: structural findings and large changes, marked provisional"},
       {"slow-run", "S", "with --quick: make only that pair if a run takes longer (30)"},
       {"resume", "DIR", "carry on with the experiment in DIR; with --runs, a finished one too"},
       {"explain", nullptr, "after a finding, find by experiment which settings cause it"},
       {"dry-run", nullptr, "print the planned runs and stop"},
       threshold_option(),
       timeout_option(),
       metric_option(),
       details_option(),
       format_option(),
       fail_on_option()},
      true,
      "resume"};
  append(syntax.options, hook_options());
  append(syntax.options, rank_options());
  return syntax;
}

Experiment requested_experiment(const CommandLine& line) {
  if (line.has("quick") && (line.has("runs") || line.has("max-runs"))) {
    throw InputError("--runs, --max-runs and --quick each set the number of rounds; give only one");
  }
  Experiment experiment;
  experiment.command = line.operands();
  experiment.parameters =
      requested_parameters(line, line.has("quick") ? std::optional(1) : std::nullopt);
  if (line.has("quick")) {
    experiment.parameters.slow_run_seconds =
        line.positive_number("slow-run").value_or(default_slow_run_seconds);
  } else if (line.has("slow-run")) {
    throw InputError("--slow-run applies only with --quick");
  }
  experiment.parameters.slow_warmup_counts = !line.has("warmup");
  experiment.parameters.spares_starts = true;
  experiment.parameters.until_sure =
      line.has("max-runs") || (line.has("fail-on") && !experiment.parameters.runs);
  plan_for_a_trial(line, experiment.parameters);
  if (line.has("driver") && line.has("explain")) {
    throw InputError("--explain is about a profiler's settings, and does not go with --driver");
  }
  experiment.hooks = requested_hooks(line);
  experiment.ranks = requested_ranks(line);
  // Under a launcher it may exist on other nodes only.
  if (!experiment.ranks.exist()) {
    require_executable(experiment.command.front(), "program");
  }
  installation::require_witness();
  experiment.profilers = requested_profilers(line, {default_profiler});
  experiment.candidates = examine_drivers(line.all("driver"));
  return experiment;
}

Resumption requested_resumption(const CommandLine& line) {
  if (!line.operands().empty()) {
    throw InputError("--resume runs the stored command, and takes no other");
  }
  if (line.text("resume")->empty()) {
    throw InputError("--resume needs the name of a folder");
  }
  const std::set<std::string> allowed{"resume",  "runs",    "max-time", "details", "format",
                                      "fail-on", "explain", "launcher", "policy"};
  for (const std::string& name : line.names()) {
    if (!allowed.contains(name)) {
      throw InputError(
          fmt::format("--resume keeps the stored parameters, so it takes no --{}", name));
    }
  }
  return {line.positive_number("max-time"), requested_ranks(line).launcher,
          requested_parameters(line, std::nullopt).runs};
}

Plan plan_of(const Experiment& experiment) {
  Plan plan{{{"baseline", command_text(masked(experiment.command))}},
            experiment.parameters.warmup,
            experiment.parameters.seed,
            planned_looks(experiment),
            {},
            {}};
  for (const Profiler& profiler : experiment.profilers) {
    Arguments words = profiler.variables;
    append(words, profiled_command(profiler, experiment.command, run_placeholder));
    const std::string& mode = profiler.recorder_mode;
    plan.commands.emplace_back(
        masked(profiler.name) + (profiler.simulation ? " (a simulation)" : ""),
        command_text(masked(words)) +
            (mode.empty() ? "" : "  # with the recorder in mode " + mode));
  }
  for (const Driver& driver : experiment.candidates) {
    plan.commands.emplace_back(
        "each run again, with driver " + driver.name,
        "LD_LIBRARY_PATH=" + command_text({driver.folder}) + ":$LD_LIBRARY_PATH");
  }
  if (experiment.ranks.exist()) {
    plan.commands.emplace_back("launcher, with an agent for each rank",
                               command_text(masked(experiment.ranks.launcher)));
  }
  const Hooks& hooks = experiment.hooks;
  if (!hooks.prepare.empty()) {
    plan.commands.emplace_back("before each run", masked(hooks.prepare));
  }
  if (!hooks.load.empty()) {
    plan.commands.emplace_back("once it is ready", masked(hooks.load));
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
  Experiment job = experiment;
  job.is_job = true;
  job.parameters.warmup = job.parameters.slow_warmup_counts ? 0 : job.parameters.warmup;
  plan.job = {static_cast<double>(longest_quick_run) / second,
              job.parameters.warmup,
              names_of(timed_arms(job, profilers, 1)),
              job.tries_drivers() ? planned_looks(job).front() : job.parameters.runs.value_or(1),
              planned_looks(job).back(),
              experiment.candidates.size() + 1};
  return plan;
}

}  // namespace

ExitStatus run_command(const Arguments& arguments) {
  const auto line = CommandLine::parse(run_syntax(), arguments);
  if (!line) {
    return ExitStatus::finished;
  }
  const Format format =
      line->has("dry-run") ? requested_listing_format(*line, "--dry-run") : requested_format(*line);
  const Gate gate = requested_gate(*line);
  const Arguments launcher = requested_ranks(*line).launcher;
  const std::filesystem::path here = std::filesystem::current_path();
  const auto conclude = [&](const std::filesystem::path& folder, StopReason reason) {
    if (line->has("explain") && reason != StopReason::interrupted &&
        !explain_findings(here / folder, launcher)) {
      reason = StopReason::interrupted;
    }
    // A resumed experiment has entered its own working folder.
    std::filesystem::current_path(here);
    // From the stored files, so that `report` gives the same answer later.
    const Report report = analyze(folder, analysis_after_runs(*line));
    print_report(report, format, line->has("details"), gate);
    return reason == StopReason::interrupted ? ExitStatus::interrupted : gate.status_for(report);
  };
  if (const auto folder = line->text("resume")) {
    return conclude(*folder, resume_experiment(*folder, requested_resumption(*line)));
  }
  const Experiment experiment = requested_experiment(*line);
  if (line->has("dry-run")) {
    const Plan plan = plan_of(experiment);
    fmt::print("{}", format == Format::json ? render_json(plan) : render_text(plan));
    return ExitStatus::finished;
  }
  if (experiment.hooks.input.empty()) {
    refuse_piped_input();
  }
  // Before the runs, so that it is seen even if they fail.
  if (const auto warning = container_warning(experiment.command)) {
    fmt::print(stderr, "cuperturb: {}\n", printable(text_of(warning)));
  }
  const std::filesystem::path folder = claim_output_folder(requested_output(*line));
  return conclude(folder, run_experiment(experiment, folder));
}

}  // namespace cuperturb
