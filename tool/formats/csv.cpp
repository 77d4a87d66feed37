// One tidy table: a row for each figure or statement, and the same columns for every report.
#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <span>

#include "analysis/report/wording.hpp"
#include "tool/formats/formats.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb {
namespace csv {
namespace {

/// What a row is about.
struct Record {
  std::string_view type;
  std::string node{};
  std::string workload{};
  std::string profiler{};
  std::optional<int> rank{};
  std::string_view kind{};
  std::string subject{};
  std::string_view status{};
  std::string_view direction{};
  std::optional<double> allowance{};
  std::optional<bool> accepted{};
  std::string summary{};
  std::string advice{};
  std::string driver{};
};

constexpr std::string_view header =
    "record,node,workload,profiler,rank,kind,subject,status,direction,metric,unit,baseline,"
    "profiled,ratio,low,high,rounds,source,baseline_text,profiled_text,allowance,accepted,summary,"
    "advice,driver\r\n";

std::string text_field(std::string_view text) {
  std::string field = printable(text);
  // A spreadsheet would run it as a formula, quoted or not.
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && field.find_first_of("=+-@") == first) {
    field.insert(0, "'");
  }
  return field.find_first_of(",;\"") == std::string::npos
             ? field
             : "\"" + boost::replace_all_copy(field, "\"", "\"\"") + "\"";
}

std::string number_field(std::optional<double> number) {
  return number && std::isfinite(*number) ? fmt::format("{}", *number) : "";
}

std::string row_of(const Record& record, const Evidence& evidence = {}) {
  const std::array<std::string, 25> fields{
      text_field(record.type),
      text_field(record.node),
      text_field(record.workload),
      text_field(record.profiler),
      number_field(record.rank),
      text_field(record.kind),
      text_field(record.subject),
      text_field(record.status),
      text_field(record.direction),
      text_field(evidence.metric),
      text_field(evidence.unit),
      number_field(evidence.baseline),
      number_field(evidence.profiled),
      number_field(evidence.ratio),
      number_field(evidence.low),
      number_field(evidence.high),
      evidence.rounds > 0 ? number_field(evidence.rounds) : "",
      text_field(evidence.source),
      text_field(evidence.baseline_text),
      text_field(evidence.profiled_text),
      number_field(record.allowance),
      record.accepted ? fmt::format("{}", *record.accepted) : "",
      text_field(record.summary),
      text_field(record.advice),
      text_field(record.driver)};
  return fmt::format("{}\r\n", fmt::join(fields, ","));
}

std::string rows_of(const Record& record, std::span<const Evidence> evidence) {
  std::string rows;
  for (const Evidence& each : evidence) {
    rows += row_of(record, each);
  }
  return rows;
}

/// A check has a row even if it has no figure.
std::string check_rows(const Record& record, std::span<const Evidence> evidence) {
  return evidence.empty() ? row_of(record) : rows_of(record, evidence);
}

Evidence figure(const char* metric, const char* unit, std::optional<double> value) {
  return {.metric = metric, .unit = unit, .profiled = value};
}

std::string finding_rows(const Finding& finding) {
  Record record{.type = "finding",
                .workload = finding.workload,
                .profiler = finding.profiler,
                .rank = finding.rank,
                .kind = name_of(finding.kind),
                .subject = place_text(finding.place),
                .status = name_of(finding.status),
                .accepted = finding.accepted,
                .summary = finding.summary,
                .advice = finding.advice};
  std::string rows = check_rows(record, finding.evidence);
  if (finding.program_cost) {
    rows += row_of(record, figure("program_cost", "share", finding.program_cost));
  }
  for (const RankVerdict& verdict : finding.ranks) {
    rows += check_rows({.type = "rank",
                        .workload = finding.workload,
                        .profiler = finding.profiler,
                        .rank = verdict.rank,
                        .kind = record.kind,
                        .status = name_of(verdict.status),
                        .summary = verdict.summary},
                       verdict.evidence);
  }
  return rows;
}

std::string experiment_rows(const ExperimentSummary& experiment, const std::string& workload) {
  std::string rows;
  for (const ProfilerSummary& profiler : experiment.profilers) {
    const Record record{.type = "measurement",
                        .workload = workload,
                        .profiler = profiler.name,
                        .rank = experiment.shown_rank};
    rows += rows_of(record, profiler.phases) + rows_of(record, profiler.measurements);
    if (profiler.simulation) {
      rows += row_of({.type = "remark",
                      .workload = workload,
                      .profiler = profiler.name,
                      .summary = "It is a simulation."});
    }
  }
  for (const auto& [name, value] : experiment.setting) {
    rows += row_of({.type = "setting", .workload = workload, .subject = name},
                   {.metric = "", .unit = "", .profiled_text = value});
  }
  return rows;
}

std::string timeline_rows(const TimelineSummary& timeline, const std::string& path) {
  const std::array totals{
      figure("kernels", "count", timeline.kernels),
      figure("copies", "count", timeline.copies),
      figure("devices", "count", timeline.devices),
      figure("streams", "count", timeline.streams),
      figure("kernel_time_ns", "ns", timeline.kernel_time_ns),
      figure("copy_time_ns", "ns", timeline.copy_time_ns),
      figure("kernel_busy_ns", "ns", timeline.kernel_busy_ns),
      figure("peak_concurrent_kernels", "count", timeline.peak_concurrent_kernels),
      figure("copy_compute_overlap_ns", "ns", timeline.copy_compute_overlap_ns),
      figure("overlap_share", "share", timeline.overlap_share),
      figure("communication_ns", "ns", timeline.communication_ns),
      figure("communication_compute_overlap_ns", "ns", timeline.communication_compute_overlap_ns),
      figure("span_ns", "ns", timeline.span_ns),
      figure("gpu_busy_ns", "ns", timeline.gpu_busy_ns),
      figure("longest_idle_ns", "ns", timeline.longest_idle_ns),
      figure("profiler_overhead_ns", "ns", timeline.profiler_overhead_ns)};
  return rows_of({.type = "timeline", .subject = path}, totals);
}

std::string trace_rows(const TraceSummary& trace) {
  std::string rows = timeline_rows(trace.timeline, trace.path) +
                     rows_of({.type = "figure", .subject = trace.path}, trace.figures);
  for (const std::string& option : trace.profiler_options) {
    rows += row_of({.type = "profiler-option", .subject = trace.path, .summary = option});
  }
  for (const std::string& remark : trace.remarks) {
    rows += row_of({.type = "remark", .subject = trace.path, .summary = remark});
  }
  return rows;
}

std::string fleet_rows(const FleetSummary& fleet) {
  std::string rows;
  for (const GpuModelSummary& model : fleet.models) {
    const Record record{.type = "gpu-model", .subject = model.gpu};
    const std::array counts{figure("nodes", "count", model.nodes),
                            figure("controls", "count", model.controls),
                            figure("failing", "count", model.failing)};
    rows += rows_of(record, counts) + rows_of(record, model.measurements);
  }
  for (const auto& [name, hosts] :
       {std::pair{"failing", fleet.failing}, std::pair{"outliers", fleet.outliers},
        std::pair{"missing", fleet.missing}, std::pair{"controls", fleet.controls}}) {
    rows += hosts.empty() ? "" : row_of({.type = "hosts", .node = hosts, .subject = name});
  }
  return rows;
}

std::string upgrade_rows(const UpgradeSummary& upgrade) {
  std::string rows;
  for (const Change& change : upgrade.changes) {
    rows += row_of({.type = "change",
                    .node = change.node,
                    .workload = change.workload,
                    .profiler = change.profiler,
                    .kind = change.kind,
                    .subject = change.subject,
                    .status = name_of(change.status),
                    .direction = name_of(change.direction),
                    .allowance = change.allowance,
                    .accepted = change.accepted.has_value(),
                    .summary = change.summary,
                    .advice = change.advice,
                    .driver = change.driver},
                   change.evidence.value_or(Evidence{}));
  }
  for (const SettingDifference& difference : upgrade.setting_differences) {
    rows += row_of({.type = "setting", .subject = difference.name},
                   {.metric = "",
                    .unit = "",
                    .baseline_text = difference.before,
                    .profiled_text = difference.after});
  }
  for (const Curve& curve : upgrade.curves) {
    for (const Curve::Point& point : curve.points) {
      rows += row_of({.type = "curve",
                      .workload = curve.workload,
                      .kind = curve.name,
                      .subject = std::to_string(point.parameter),
                      .direction = name_of(point.direction),
                      .driver = curve.driver},
                     {"time", "ns", point.before_ns, point.after_ns});
    }
  }
  return rows + (upgrade.fleet ? fleet_rows(*upgrade.fleet) : "");
}

/// What says why: explanations, causes, and where the time goes.
std::string reason_rows(const Report& report) {
  std::string rows;
  for (const Explanation& explanation : report.explanations) {
    rows += row_of({.type = "explanation",
                    .profiler = explanation.profiler,
                    .kind = name_of(explanation.kind),
                    .summary = fmt::format("{}", fmt::join(explanation.conditions, "; ")),
                    .advice = explanation.clean_command});
  }
  for (const Cause& cause : report.causes) {
    const std::array costs{figure("cost_ns", "ns", cause.cost_ns),
                           figure("cost_share", "share", cause.cost_share)};
    rows += rows_of({.type = "cause",
                     .workload = cause.workload,
                     .rank = cause.rank,
                     .kind = name_of(cause.kind),
                     .subject = place_text(cause.place),
                     .status = name_of(Status::found),
                     .summary = cause.summary,
                     .advice = cause.advice},
                    costs);
  }
  for (const BreakdownRow& row : report.breakdown) {
    const Record record{.type = "breakdown",
                        .workload = row.workload,
                        .profiler = row.profiler,
                        .kind = name_of(row.scope),
                        .subject = row.name + (row.shape.empty() ? "" : " (" + row.shape + ")")};
    rows += row_of(record, figure("count", "count", row.count)) + rows_of(record, row.measurements);
  }
  return rows;
}

}  // namespace
}  // namespace csv

std::string render_csv(const Report& report) {
  std::string text(csv::header);
  for (const Finding& finding : report.findings) {
    text += csv::finding_rows(finding);
  }
  text += report.upgrade ? csv::upgrade_rows(*report.upgrade) : "";
  for (const TraceSummary& trace : report.traces) {
    text += csv::trace_rows(trace);
  }
  if (report.experiment) {
    text += csv::experiment_rows(*report.experiment,
                                 report.findings.empty() ? "" : report.findings.front().workload);
  }
  if (report.suite) {
    for (const WorkloadSummary& workload : report.suite->workloads) {
      text += workload.experiment ? csv::experiment_rows(*workload.experiment, workload.name) : "";
    }
  }
  text += csv::reason_rows(report);
  for (const std::string& warning : report.warnings) {
    text += csv::row_of({.type = "warning", .summary = warning});
  }
  return text;
}

}  // namespace cuperturb
