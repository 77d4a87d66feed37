#include <fmt/core.h>

#include "analysis/read/stored/documents.hpp"
#include "analysis/read/stored/json_document.hpp"

namespace cuperturb {
namespace storage {

static void describe(Document& document, Role& role) {
  document.named(role, role_names);
}

static void describe(Document& document, ProfilerWindow& window) {
  document.named_field("trigger", window.trigger, trigger_names);
  document.field("from", window.from);
  document.field("length", window.length);
  document.field("range", window.range);
  document.field("closes", window.closes);
  document.field("repeats", window.repeats);
  document.field("ends_program", window.ends_program);
  document.later_field("counts_nodes", window.counts_nodes);
}

static void describe(Document& document, Profiler& profiler) {
  document.field("name", profiler.name);
  document.field("prefix", profiler.prefix);
  document.later_field("suffix", profiler.suffix);
  document.field("variables", profiler.variables);
  document.field("recorder_mode", profiler.recorder_mode);
  document.field("simulation", profiler.simulation);
  document.later_field("window", profiler.window);
}

static void describe(Document& document, Metric& metric) {
  document.field("name", metric.name);
  document.field("pattern", metric.pattern);
  document.field("higher_is_better", metric.higher_is_better);
}

static void describe(Document& document, Parameters& parameters) {
  document.field("runs", parameters.runs);
  document.field("max_runs", parameters.max_runs);
  document.field("max_seconds", parameters.max_seconds);
  document.field("warmup", parameters.warmup);
  document.field("seed", parameters.seed);
  document.field("threshold_percent", parameters.threshold_percent);
  document.field("timeout_seconds", parameters.timeout_seconds);
  document.field("metrics", parameters.metrics);
  document.later_field("slow_run_seconds", parameters.slow_run_seconds);
  document.later_field("slow_warmup_counts", parameters.slow_warmup_counts);
  document.later_field("spares_starts", parameters.spares_starts);
  document.later_field("until_sure", parameters.until_sure);
  document.later_field("earlier_looks", parameters.earlier_looks);
  document.require(
      parameters.threshold_percent > 0 && parameters.runs.value_or(parameters.max_runs) > 0,
      "the threshold and the number of rounds must be above zero");
}

static void describe(Document& document, Hooks& hooks) {
  document.field("prepare", hooks.prepare);
  document.field("input", hooks.input);
  document.field("stop_after_seconds", hooks.stop_after_seconds);
  document.field("ready", hooks.ready);
  document.field("load", hooks.load);
  document.field("grace_seconds", hooks.grace_seconds);
  document.later_field("steps", hooks.steps);
}

static void describe(Document& document, Ranks& ranks) {
  if (document.is_read()) {
    document.field("launcher", ranks.launcher.emplace_back());
  } else if (ranks.exist()) {
    document.field("launcher", std::filesystem::path(ranks.launcher.front()).filename().string());
  } else {
    return;
  }
  document.field("profiled", ranks.profiled);
  document.field("count", ranks.count);
  document.require(ranks.count >= 0 && ranks.count <= most_ranks,
                   fmt::format("{} is no number of ranks", ranks.count));
}

static void describe(Document& document, RunEntry& entry) {
  document.field("role", entry.arm.role);
  document.field("profiler", entry.arm.profiler);
  document.field("round", entry.round);
  document.folder_field("folder", entry.folder);
}

static void describe(Document& document, Driver& driver) {
  document.field("name", driver.name);
  document.field("folder", driver.folder);
  document.field("library", driver.library);
}

static void describe(Document& document, Experiment& experiment) {
  document.format_version("experiment", experiment_format_version);
  document.field("command", experiment.command);
  document.field("profilers", experiment.profilers);
  document.field("parameters", experiment.parameters);
  document.field("started", experiment.started);
  document.field("gpu", experiment.gpu);
  document.field("driver", experiment.driver);
  document.field("witnessed", experiment.witnessed);
  document.field("runs", experiment.runs);
  document.field("seconds", experiment.seconds);
  document.named_field("stop_reason", experiment.stop_reason, stop_reason_names);
  document.later_field("parts", experiment.parts);
  document.later_field("routine", experiment.hooks);
  document.later_field("ranks", experiment.ranks);
  document.later_field("working_folder", experiment.working_folder);
  document.later_field("finished_rounds", experiment.finished_rounds);
  document.later_field("discarded", experiment.discarded);
  document.later_field("left_out", experiment.left_out);
  document.later_field("launches", experiment.launches);
  document.later_field("setting", experiment.setting);
  document.later_field("checksums", experiment.checksums);
  document.later_field("job", experiment.is_job);
  document.later_field("probes_in_passing", experiment.probes_in_passing);
  document.later_field("candidates", experiment.candidates);
  document.later_field("candidate", experiment.candidate);
  document.later_field("candidate_failure", experiment.candidate_failure);

  document.require(!experiment.command.empty() && !experiment.profilers.empty(),
                   "it names no command or no profiler");
  const int finished = experiment.finished_rounds.value_or(0);
  document.require(finished >= 0 && finished <= std::ssize(experiment.runs),
                   "its number of finished rounds does not fit its runs");
  for (const RunEntry& entry : experiment.runs) {
    document.require(entry.arm.profiler.value_or(0) < experiment.profilers.size(),
                     fmt::format("run '{}' names a profiler that is not listed", entry.folder));
  }
}

static void describe(Document& document, SuiteEntry& entry) {
  document.folder_field("folder", entry.folder);
  document.field("workloads", entry.workloads);
  document.field("failure", entry.failure);
}

static void describe(Document& document, Suite& suite) {
  document.format_version("suite", suite_format_version);
  document.field("profilers", suite.profilers);
  document.field("experiments", suite.entries);
  document.field("seconds", suite.seconds);
  document.later_field("candidates", suite.candidates);
}

static void describe(Document& document, Explanation::Cost& cost) {
  document.field("ratio", cost.ratio);
  document.field("low", cost.low);
  document.field("high", cost.high);
}

static void describe(Document& document, Explanation::Trial& trial) {
  document.field("change", trial.change);
  document.field("status",
                 by_public_name(trial.status, {Status::found, Status::ruled_out,
                                               Status::inconclusive, Status::not_applicable}));
  document.field("folder", trial.folder);
  document.later_field("hides", trial.hides);
  document.later_field("cost", trial.cost);
}

static void describe(Document& document, Explanation& explanation) {
  document.field("profiler", explanation.profiler);
  document.field("kind", by_public_name(explanation.kind, all_finding_kinds()));
  document.field("conditions", explanation.conditions);
  document.field("undecided", explanation.undecided);
  document.field("clean_command", explanation.clean_command);
  document.field("remaining", explanation.remaining);
  document.field("trials", explanation.trials);
  document.later_field("cost", explanation.cost);
  document.later_field("provisional", explanation.is_provisional);
}

}  // namespace storage

std::string experiment_document(const Experiment& experiment) {
  return storage::stored(experiment).dump(2) + "\n";
}

Experiment read_experiment(const std::filesystem::path& folder) {
  return storage::read_document<Experiment>(folder / experiment_file_name);
}

std::string suite_document(const Suite& suite) {
  return storage::stored(suite).dump(2) + "\n";
}

Suite read_suite(const std::filesystem::path& folder) {
  return storage::read_document<Suite>(folder / suite_file_name);
}

std::string explanations_document(const std::vector<Explanation>& explanations) {
  return storage::stored(explanations).dump(2) + "\n";
}

std::vector<Explanation> read_explanations(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / explanations_file_name;
  if (std::error_code error; !std::filesystem::exists(file, error)) {
    return {};
  }
  return storage::read_document<std::vector<Explanation>>(file);
}

}  // namespace cuperturb
