#include <fmt/core.h>

#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/read/stored/json_fields.hpp"

namespace cuperturb {
namespace storage {
namespace {

Json store_window(const ProfilerWindow& window) {
  return {{"trigger", trigger_names.of(window.trigger)},
          {"from", window.from},
          {"length", store_optional(window.length)},
          {"range", store_text(window.range)},
          {"closes", window.closes},
          {"repeats", window.repeats},
          {"ends_program", window.ends_program}};
}

ProfilerWindow load_window(const Json& stored) {
  return {load_enum(stored.at("trigger"), trigger_names),
          stored.at("from"),
          load_optional<double>(stored.at("length")),
          load_text(stored.at("range")),
          stored.at("closes"),
          stored.at("repeats"),
          stored.at("ends_program")};
}

Json store_profiler(const Profiler& profiler) {
  return {{"name", store_text(profiler.name)},
          {"prefix", store_each(profiler.prefix, store_text)},
          {"variables", store_each(profiler.variables, store_text)},
          {"recorder_mode", profiler.recorder_mode},
          {"simulation", profiler.simulation},
          {"window", store_window(profiler.window)}};
}

Profiler load_profiler(const Json& stored) {
  return {load_text(stored.at("name")),
          load_each(stored.at("prefix"), load_text),
          load_each(stored.at("variables"), load_text),
          stored.at("recorder_mode"),
          stored.at("simulation"),
          stored.contains("window") ? load_window(stored.at("window")) : ProfilerWindow{}};
}

Json store_metric(const Metric& metric) {
  return {{"name", store_text(metric.name)},
          {"pattern", store_text(metric.pattern)},
          {"higher_is_better", metric.higher_is_better}};
}

Metric load_metric(const Json& stored) {
  return {load_text(stored.at("name")), load_text(stored.at("pattern")),
          stored.at("higher_is_better")};
}

Json store_parameters(const Parameters& parameters) {
  return {{"runs", store_optional(parameters.runs)},
          {"max_runs", parameters.max_runs},
          {"max_seconds", store_optional(parameters.max_seconds)},
          {"warmup", parameters.warmup},
          {"seed", parameters.seed},
          {"threshold_percent", parameters.threshold_percent},
          {"timeout_seconds", store_optional(parameters.timeout_seconds)},
          {"metrics", store_each(parameters.metrics, store_metric)},
          {"slow_run_seconds", store_optional(parameters.slow_run_seconds)},
          {"slow_warmup_counts", parameters.slow_warmup_counts}};
}

Parameters load_parameters(const Json& stored) {
  Parameters parameters{load_optional<int>(stored.at("runs")),
                        stored.at("max_runs"),
                        load_optional<double>(stored.at("max_seconds")),
                        stored.at("warmup"),
                        stored.at("seed"),
                        stored.at("threshold_percent"),
                        load_optional<double>(stored.at("timeout_seconds")),
                        load_each(stored.at("metrics"), load_metric)};
  parameters.slow_run_seconds = load_optional<double>(stored.value("slow_run_seconds", Json()));
  parameters.slow_warmup_counts = stored.value("slow_warmup_counts", false);
  if (parameters.threshold_percent <= 0 || parameters.runs.value_or(parameters.max_runs) < 1) {
    throw InputError("the threshold and the number of rounds must be above zero");
  }
  return parameters;
}

Json store_routine(const Hooks& hooks) {
  return {{"prepare", store_text(hooks.prepare)},
          {"input", store_text(hooks.input)},
          {"stop_after_seconds", store_optional(hooks.stop_after_seconds)},
          {"ready", store_text(hooks.ready)},
          {"load", store_text(hooks.load)},
          {"grace_seconds", hooks.grace_seconds}};
}

Hooks load_routine(const Json& stored) {
  if (stored.is_null()) {
    return {};
  }
  return {load_text(stored.at("prepare")),
          load_text(stored.at("input")),
          load_optional<double>(stored.at("stop_after_seconds")),
          load_text(stored.at("ready")),
          load_text(stored.at("load")),
          stored.at("grace_seconds")};
}

Json store_ranks(const Ranks& ranks) {
  if (!ranks.exist()) {
    return nullptr;
  }
  return {{"launcher", store_text(std::filesystem::path(ranks.launcher.front()).filename())},
          {"profiled", ranks.profiled},
          {"count", ranks.count}};
}

Ranks load_ranks(const Json& stored) {
  if (stored.is_null()) {
    return {};
  }
  Ranks ranks{{load_text(stored.at("launcher"))}, stored.at("profiled"), stored.at("count")};
  if (ranks.count < 0 || ranks.count > most_ranks) {
    throw InputError(fmt::format("{} is no number of ranks", ranks.count));
  }
  return ranks;
}

Json store_entry(const RunEntry& entry) {
  return {{"role", role_names.of(entry.arm.role)},
          {"profiler", store_optional(entry.arm.profiler)},
          {"round", entry.round},
          {"folder", entry.folder}};
}

RunEntry load_entry(const Json& stored) {
  return {
      {load_enum(stored.at("role"), role_names), load_optional<std::size_t>(stored.at("profiler"))},
      stored.at("round"),
      load_folder_name(stored.at("folder"))};
}

void check_entries(const Experiment& experiment) {
  if (experiment.command.empty() || experiment.profilers.empty()) {
    throw InputError("it names no command or no profiler");
  }
  const int finished = experiment.finished_rounds.value_or(0);
  if (finished < 0 || finished > std::ssize(experiment.runs)) {
    throw InputError("its number of finished rounds does not fit its runs");
  }
  for (const RunEntry& entry : experiment.runs) {
    if (entry.arm.profiler.value_or(0) >= experiment.profilers.size()) {
      throw InputError(fmt::format("run '{}' names a profiler that is not listed", entry.folder));
    }
  }
}

Experiment load_experiment(const Json& stored) {
  require_format(stored, "experiment", experiment_format_version);
  Experiment experiment{load_each(stored.at("command"), load_text),
                        load_each(stored.at("profilers"), load_profiler),
                        load_parameters(stored.at("parameters")),
                        stored.at("started"),
                        load_text(stored.at("gpu")),
                        load_text(stored.at("driver")),
                        stored.at("witnessed"),
                        load_each(stored.at("runs"), load_entry),
                        stored.at("seconds"),
                        load_enum(stored.at("stop_reason"), stop_reason_names),
                        load_each(stored.value("parts", Json::array()), load_text)};
  experiment.hooks = load_routine(stored.value("routine", Json()));
  experiment.ranks = load_ranks(stored.value("ranks", Json()));
  experiment.working_folder = load_text(stored.value("working_folder", Json("")));
  experiment.finished_rounds = load_optional<int>(stored.value("finished_rounds", Json()));
  experiment.discarded = load_each(stored.value("discarded", Json::array()), load_text);
  for (const Json& role : stored.value("left_out", Json::array())) {
    experiment.left_out.insert(load_enum(role, role_names));
  }
  experiment.launches = stored.value("launches", std::uint64_t{0});
  experiment.setting = load_setting(stored.value("setting", Json::object()));
  check_entries(experiment);
  return experiment;
}

Json store_experiment(const Experiment& experiment) {
  Json left_out = Json::array();
  for (const Role role : experiment.left_out) {
    left_out.push_back(role_names.of(role));
  }
  return {{"format_version", experiment_format_version},
          {"command", store_each(experiment.command, store_text)},
          {"profilers", store_each(experiment.profilers, store_profiler)},
          {"parameters", store_parameters(experiment.parameters)},
          {"started", experiment.started},
          {"gpu", store_text(experiment.gpu)},
          {"driver", store_text(experiment.driver)},
          {"setting", store_setting(experiment.setting)},
          {"witnessed", experiment.witnessed},
          {"routine", store_routine(experiment.hooks)},
          {"ranks", store_ranks(experiment.ranks)},
          {"working_folder", store_text(experiment.working_folder)},
          {"finished_rounds", store_optional(experiment.finished_rounds)},
          {"discarded", store_each(experiment.discarded, store_text)},
          {"left_out", left_out},
          {"runs", store_each(experiment.runs, store_entry)},
          {"seconds", experiment.seconds},
          {"stop_reason", stop_reason_names.of(experiment.stop_reason)},
          {"parts", store_each(experiment.parts, store_text)},
          {"launches", experiment.launches}};
}

}  // namespace
}  // namespace storage

std::string experiment_document(const Experiment& experiment) {
  return storage::store_experiment(experiment).dump(2) + "\n";
}

Experiment read_experiment(const std::filesystem::path& folder) {
  return storage::load_document(folder / experiment_file_name, storage::load_experiment);
}

}  // namespace cuperturb
