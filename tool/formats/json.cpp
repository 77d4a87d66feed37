#include "tool/formats/formats.hpp"
#include "tool/formats/json_values.hpp"

namespace cuperturb {
namespace json {
namespace {

Value value_of(const Evidence& evidence);
Value value_of(const RankVerdict& verdict);
Value value_of(const Finding& finding);
Value value_of(const StepSummary& step);
Value value_of(const Reading& reading);
Value value_of(const ProfileFigures& figures);
Value value_of(const RangeShare& range);
Value value_of(const Flip& flip);
Value value_of(const RebuiltSummary& rebuilt);
Value value_of(const ProfilerSummary& profiler);
Value value_of(const Cause& cause);
Value value_of(const Explanation& explanation);
Value value_of(const BreakdownRow& row);
Value value_of(const KernelQuestion& question);
Value value_of(const ExperimentSummary& experiment);
Value value_of(const WorkloadSummary& workload);
Value value_of(const SuiteSummary& suite);
Value value_of(const TimelineSummary& timeline);
Value value_of(const TraceSummary& trace);
Value value_of(const Change& change);
Value value_of(const Curve& curve);
Value value_of(const SettingDifference& difference);
Value value_of(const GpuModelSummary& model);
Value value_of(const FleetSummary& fleet);
Value value_of(const TriedDriver& driver);
Value value_of(const UpgradeSummary& upgrade);

template <typename Item>
Value value_of(const std::optional<Item>& item) {
  return item ? value_of(*item) : Value();
}

template <typename Item>
Value value_of(const std::vector<Item>& items) {
  Value list = Value::array();
  for (const Item& item : items) {
    list.push_back(value_of(item));
  }
  return list;
}

Value value_of(const Evidence& evidence) {
  return {{"metric", evidence.metric},
          {"unit", or_null(evidence.unit)},
          {"baseline", or_null(evidence.baseline)},
          {"profiled", or_null(evidence.profiled)},
          {"ratio", or_null(evidence.ratio)},
          {"low", or_null(evidence.low)},
          {"high", or_null(evidence.high)},
          {"rounds", evidence.rounds},
          {"source", evidence.source},
          {"baseline_text", or_null(evidence.baseline_text)},
          {"profiled_text", or_null(evidence.profiled_text)}};
}

Value value_of(const Place& place) {
  if (place == Place{}) {
    return {};
  }
  return {{"kernel", or_null(place.kernel)},
          {"shape", or_null(place.shape)},
          {"call", or_null(place.call)},
          {"stream", or_null(place.stream)},
          {"range", or_null(place.range)}};
}

Value value_of(const Cause& cause) {
  return {{"kind", name_of(cause.kind)},    {"workload", or_null(cause.workload)},
          {"summary", cause.summary},       {"advice", cause.advice},
          {"place", value_of(cause.place)}, {"cost_ns", cause.cost_ns},
          {"cost_share", cause.cost_share}, {"rank", or_null(cause.rank)}};
}

Value value_of(const Explanation& explanation) {
  const auto value_of_cost = [](const std::optional<Explanation::Cost>& cost) {
    return cost ? Value{{"ratio", cost->ratio},
                        {"low", or_null(cost->low)},
                        {"high", or_null(cost->high)}}
                : Value{};
  };
  Value trials = Value::array();
  for (const Explanation::Trial& trial : explanation.trials) {
    trials.push_back({{"change", trial.change},
                      {"status", name_of(trial.status)},
                      {"folder", trial.folder},
                      {"cost", value_of_cost(trial.cost)},
                      {"hides", or_null(trial.hides)}});
  }
  return {{"profiler", explanation.profiler},
          {"kind", name_of(explanation.kind)},
          {"conditions", explanation.conditions},
          {"undecided", explanation.undecided},
          {"clean_command", or_null(explanation.clean_command)},
          {"remaining", explanation.remaining},
          {"cost", value_of_cost(explanation.cost)},
          {"provisional", explanation.is_provisional},
          {"trials", trials}};
}

Value value_of(const BreakdownRow& row) {
  return {{"scope", name_of(row.scope)},
          {"name", row.name},
          {"shape", or_null(row.shape)},
          {"profiler", or_null(row.profiler)},
          {"workload", or_null(row.workload)},
          {"count", row.count},
          {"measurements", value_of(row.measurements)}};
}

Value value_of(const KernelQuestion& question) {
  return {{"workload", or_null(question.workload)},
          {"place", value_of(question.place)},
          {"share", question.share},
          {"command", question.command}};
}

Value value_of(const RankVerdict& verdict) {
  return {{"rank", verdict.rank},
          {"profiled", verdict.is_profiled},
          {"status", name_of(verdict.status)},
          {"summary", verdict.summary},
          {"evidence", value_of(verdict.evidence)},
          {"program_cost", or_null(verdict.program_cost)}};
}

Value value_of(const Finding& finding) {
  return {{"kind", name_of(finding.kind)},
          {"profiler", or_null(finding.profiler)},
          {"workload", or_null(finding.workload)},
          {"status", name_of(finding.status)},
          {"summary", finding.summary},
          {"evidence", value_of(finding.evidence)},
          {"advice", or_null(finding.advice)},
          {"program_cost", or_null(finding.program_cost)},
          {"place", value_of(finding.place)},
          {"rank", or_null(finding.rank)},
          {"ranks", value_of(finding.ranks)},
          {"accepted", finding.accepted},
          {"harmless", finding.is_harmless}};
}

Value value_of(const StepSummary& step) {
  return {{"count", step.count},
          {"total", step.total},
          {"baseline_ns", step.baseline_ns},
          {"profiled_ns", step.profiled_ns},
          {"ratio", step.ratio},
          {"low", or_null(step.low)},
          {"high", or_null(step.high)},
          {"baseline_gpu_busy", or_null(step.baseline_gpu_busy)},
          {"profiled_gpu_busy", or_null(step.profiled_gpu_busy)},
          {"window_from", or_null(step.window_from)},
          {"window_inferred", step.is_window_inferred},
          {"before", value_of(step.before)},
          {"after", value_of(step.after)},
          {"steadiness", name_of(step.steadiness)}};
}

Value value_of(const Reading& reading) {
  return {{"kind", name_of(reading.kind)}, {"distortion", name_of(reading.distortion)}};
}

Value value_of(const ProfileFigures& figures) {
  return {{"step_ns", or_null(figures.step_ns)},
          {"span_ns", figures.span_ns},
          {"gpu_busy", figures.gpu_busy},
          {"host_waiting", figures.host_waiting}};
}

Value value_of(const RangeShare& range) {
  return {{"name", range.name},
          {"is_operator", range.is_operator},
          {"profiled", range.profiled},
          {"rebuilt", range.rebuilt}};
}

Value value_of(const Flip& flip) {
  return {{"kind", flip.kind}, {"summary", flip.summary}};
}

Value value_of(const RebuiltSummary& rebuilt) {
  return {{"trusted", rebuilt.is_trusted},
          {"notes", rebuilt.notes},
          {"waits", rebuilt.waits},
          {"wait_error", or_null(rebuilt.wait_error)},
          {"error_bound", rebuilt.error_bound},
          {"profiled", value_of(rebuilt.profiled)},
          {"rebuilt", value_of(rebuilt.rebuilt)},
          {"inflated", value_of(rebuilt.inflated)},
          {"flips", value_of(rebuilt.flips)}};
}

Value value_of(const ProfilerSummary& profiler) {
  return {{"name", profiler.name},
          {"simulation", profiler.simulation},
          {"rounds", profiler.rounds},
          {"activity", or_null(profiler.activity)},
          {"measurements", value_of(profiler.measurements)},
          {"phases", value_of(profiler.phases)},
          {"step", value_of(profiler.step)},
          {"readings", value_of(profiler.readings)},
          {"rebuilt", value_of(profiler.rebuilt)}};
}

Value value_of(const ExperimentSummary& experiment) {
  return {{"command", experiment.command},
          {"started", experiment.started},
          {"gpu", or_null(experiment.gpu)},
          {"driver", or_null(experiment.driver)},
          {"seed", experiment.seed},
          {"threshold_percent", experiment.threshold_percent},
          {"rounds", experiment.rounds},
          {"seconds", experiment.seconds},
          {"stop_reason", experiment.stop_reason},
          {"launcher", or_null(experiment.launcher)},
          {"ranks", or_null(experiment.ranks)},
          {"shown_rank", or_null(experiment.shown_rank)},
          {"provisional", experiment.provisional},
          {"starts", experiment.starts},
          {"profilers", value_of(experiment.profilers)},
          {"witness_cost", value_of(experiment.witness_cost)},
          {"setting", experiment.setting}};
}

Value value_of(const WorkloadSummary& workload) {
  return {{"name", workload.name},
          {"path", workload.path},
          {"experiment", value_of(workload.experiment)}};
}

Value value_of(const SuiteSummary& suite) {
  return {{"profilers", suite.profilers},
          {"workloads", value_of(suite.workloads)},
          {"seconds", suite.seconds}};
}

Value value_of(const TimelineSummary& timeline) {
  return {{"kernels", or_null(timeline.kernels)},
          {"copies", or_null(timeline.copies)},
          {"devices", or_null(timeline.devices)},
          {"streams", or_null(timeline.streams)},
          {"kernel_time_ns", or_null(timeline.kernel_time_ns)},
          {"copy_time_ns", or_null(timeline.copy_time_ns)},
          {"span_ns", or_null(timeline.span_ns)},
          {"gpu_busy_ns", or_null(timeline.gpu_busy_ns)},
          {"longest_idle_ns", or_null(timeline.longest_idle_ns)},
          {"profiler_overhead_ns", or_null(timeline.profiler_overhead_ns)},
          {"kernel_busy_ns", or_null(timeline.kernel_busy_ns)},
          {"peak_concurrent_kernels", or_null(timeline.peak_concurrent_kernels)},
          {"copy_compute_overlap_ns", or_null(timeline.copy_compute_overlap_ns)},
          {"overlap_share", or_null(timeline.overlap_share)},
          {"communication_ns", or_null(timeline.communication_ns)},
          {"communication_compute_overlap_ns", or_null(timeline.communication_compute_overlap_ns)}};
}

Value value_of(const TraceSummary& trace) {
  return {{"path", trace.path},
          {"format", trace.format},
          {"tool_version", or_null(trace.tool_version)},
          {"gpu", or_null(trace.gpu)},
          {"driver", or_null(trace.driver)},
          {"timeline", value_of(trace.timeline)},
          {"figures", value_of(trace.figures)},
          {"remarks", trace.remarks},
          {"profiler_options", trace.profiler_options}};
}

Value value_of(const Change& change) {
  return {{"subject", change.subject},
          {"kind", change.kind},
          {"direction", name_of(change.direction)},
          {"status", name_of(change.status)},
          {"question", name_of(change.question)},
          {"workload", or_null(change.workload)},
          {"profiler", or_null(change.profiler)},
          {"node", or_null(change.node)},
          {"driver", or_null(change.driver)},
          {"summary", change.summary},
          {"evidence", value_of(change.evidence)},
          {"allowance", or_null(change.allowance)},
          {"allowance_source", or_null(change.allowance_source)},
          {"accepted", change.accepted.has_value()},
          {"accepted_reason", or_null(change.accepted.value_or(""))},
          {"advice", or_null(change.advice)},
          {"follows", or_null(change.follows)},
          {"noise", change.is_noise},
          {"harmless", change.is_harmless},
          {"before_samples", change.before_samples},
          {"after_samples", change.after_samples}};
}

Value value_of(const Curve& curve) {
  Value points = Value::array();
  for (const Curve::Point& point : curve.points) {
    points.push_back({{"parameter", point.parameter},
                      {"before_ns", point.before_ns},
                      {"after_ns", point.after_ns},
                      {"direction", name_of(point.direction)}});
  }
  return {{"workload", curve.workload},
          {"name", curve.name},
          {"driver", or_null(curve.driver)},
          {"points", points}};
}

Value value_of(const SettingDifference& difference) {
  return {{"name", difference.name},
          {"before", or_null(difference.before)},
          {"after", or_null(difference.after)},
          {"belongs_to_driver", difference.belongs_to_driver}};
}

Value value_of(const GpuModelSummary& model) {
  return {{"gpu", or_null(model.gpu)},
          {"nodes", model.nodes},
          {"controls", model.controls},
          {"failing", model.failing},
          {"measurements", value_of(model.measurements)}};
}

Value value_of(const FleetSummary& fleet) {
  return {{"models", value_of(fleet.models)},
          {"outliers", or_null(fleet.outliers)},
          {"failing", or_null(fleet.failing)},
          {"missing", or_null(fleet.missing)},
          {"controls", or_null(fleet.controls)}};
}

Value value_of(const TriedDriver& driver) {
  return {
      {"name", driver.name}, {"library", or_null(driver.library)}, {"cuda", or_null(driver.cuda)}};
}

Value value_of(const UpgradeSummary& upgrade) {
  return {{"verdict", upgrade.verdict},
          {"before", upgrade.before},
          {"after", upgrade.after},
          {"threshold_percent", upgrade.threshold_percent},
          {"before_setting", upgrade.before_setting},
          {"after_setting", upgrade.after_setting},
          {"setting_differences", value_of(upgrade.setting_differences)},
          {"drivers", value_of(upgrade.drivers)},
          {"curves", value_of(upgrade.curves)},
          {"fleet", value_of(upgrade.fleet)}};
}

Value value_of(const Report& report) {
  return {{"path", report.path},
          {"suite", value_of(report.suite)},
          {"experiment", value_of(report.experiment)},
          {"upgrade", value_of(report.upgrade)},
          {"findings", value_of(report.findings)},
          {"changes", report.upgrade ? value_of(report.upgrade->changes) : Value::array()},
          {"explanations", value_of(report.explanations)},
          {"causes", value_of(report.causes)},
          {"kernel_questions", value_of(report.kernel_questions)},
          {"breakdown", value_of(report.breakdown)},
          {"timeline", value_of(report.timeline)},
          {"traces", value_of(report.traces)},
          {"warnings", report.warnings}};
}

}  // namespace
}  // namespace json

std::string render_json(const Report& report) {
  return json::serialized(json::value_of(report));
}

}  // namespace cuperturb
