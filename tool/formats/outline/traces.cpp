#include <fmt/format.h>

#include <algorithm>

#include "analysis/model/lists.hpp"
#include "analysis/report/wording.hpp"
#include "tool/formats/outline/figures.hpp"
#include "tool/formats/outline/findings.hpp"

namespace cuperturb::outline {
namespace {

using Traces = std::span<const TraceSummary>;

constexpr const char* unknown_cell = "unknown";

/// The metric and the value of each total. A total that is beside the point has no value.
std::vector<Row> total_rows(const TimelineSummary& timeline) {
  std::vector<Row> rows;
  const auto add = [&rows](const char* label, std::optional<double> value, const char* unit,
                           bool applies = true) {
    rows.push_back({label, !applies ? "" : value ? value_text(value, unit) : unknown_cell});
  };
  add("first to last GPU work", timeline.span_ns, "ns");
  add("time with any work running", timeline.gpu_busy_ns, "ns");
  add("longest idle gap", timeline.longest_idle_ns, "ns");
  add("the profiler's recorded overhead", timeline.profiler_overhead_ns, "ns",
      timeline.profiler_overhead_ns.has_value());
  add("kernels", timeline.kernels, "count");
  add("copies", timeline.copies, "count");
  add("devices", timeline.devices, "count");
  add("streams", timeline.streams, "count");
  add("kernel time, summed", timeline.kernel_time_ns, "ns");
  add("copy time, summed", timeline.copy_time_ns, "ns", timeline.copies != 0);
  add("time with a kernel running", timeline.kernel_busy_ns, "ns");
  add("most kernels at once", timeline.peak_concurrent_kernels, "count");
  add("time with a kernel and a copy", timeline.copy_compute_overlap_ns, "ns");
  add("share of the shorter hidden", timeline.overlap_share, "share",
      timeline.overlap_share || (timeline.kernels != 0 && timeline.copies != 0));
  const bool communicates = timeline.communication_ns > 0;
  add("time communicating", timeline.communication_ns, "ns", communicates);
  add("of that, beside other kernels", timeline.communication_compute_overlap_ns, "ns",
      communicates);
  return rows;
}

/// The totals and the other figures, with a column for each trace.
std::vector<Row> figure_rows(Traces traces) {
  std::vector<Row> rows;
  for (std::size_t index = 0; index < traces.size(); ++index) {
    std::vector<Row> own = total_rows(traces[index].timeline);
    for (const Evidence& figure : traces[index].figures) {
      own.push_back({figure.metric, evidence_row(figure).at(2)});
    }
    for (const Row& figure : own) {
      auto row = std::find_if(rows.begin(), rows.end(), [&](const Row& known) {
        return known.front() == figure.front() && known[index + 1] == unknown_cell;
      });
      if (row == rows.end()) {
        row = rows.insert(rows.end(), Row(traces.size() + 1, unknown_cell));
        row->front() = figure.front();
      }
      (*row)[index + 1] = figure.back();
    }
  }
  return rows;
}

/// A table, and a line for the figures that no trace can tell.
std::vector<Block> totals(Traces traces, Row head) {
  Table table{std::move(head), "lr"};
  std::vector<std::string> unknown;
  for (Row& row : figure_rows(traces)) {
    const auto all_are = [&row](const char* cell) {
      return std::all_of(row.begin() + 1, row.end(), [cell](auto& each) { return each == cell; });
    };
    if (all_are(unknown_cell)) {
      unknown.push_back(row.front());
    } else if (!all_are("")) {
      std::replace(row.begin() + 1, row.end(), std::string(), std::string("-"));
      table.rows.push_back(std::move(row));
    }
  }
  std::vector<Block> blocks{std::move(table)};
  if (!unknown.empty()) {
    blocks.emplace_back(Prose{
        {"Unknown", fmt::format("{} cannot tell: {}.", traces.size() > 1 ? "They" : "This trace",
                                fmt::join(unknown, "; "))}});
  }
  return blocks;
}

Prose remarks_of(const TraceSummary& trace) {
  Prose prose;
  for (const std::string& remark : trace.remarks) {
    prose.push_back({"Note", remark});
  }
  return prose;
}

Prose remarks_of(const TraceSummary& before, const TraceSummary& after) {
  const auto has = [](const TraceSummary& trace, const std::string& remark) {
    return std::count(trace.remarks.begin(), trace.remarks.end(), remark) > 0;
  };
  Prose prose;
  for (const std::string& remark : before.remarks) {
    prose.push_back({has(after, remark) ? "Both" : "Before", remark});
  }
  for (const std::string& remark : after.remarks) {
    if (!has(before, remark)) {
      prose.push_back({"After", remark});
    }
  }
  return prose;
}

/// "nsys 2025.3.2 on NVIDIA H200"
std::string source_text(const TraceSummary& trace) {
  return trace.format + (trace.tool_version.empty() ? "" : " " + trace.tool_version) +
         machine_text(trace.gpu, trace.driver);
}

std::string overlap_sentence(const TraceSummary& trace) {
  const TimelineSummary& timeline = trace.timeline;
  const std::string hidden = "This trace has graphs whose kernels it does not show.";
  if (timeline.kernels == 0) {
    return trace.hides_graphs ? hidden : "This trace holds no kernel.";
  }
  std::vector<std::string> facts;
  if (const auto peak = timeline.peak_concurrent_kernels) {
    facts.push_back(*peak > 1 ? fmt::format("up to {} kernels run at once", *peak)
                              : "kernels run one at a time");
  }
  if (const auto share = timeline.overlap_share) {
    facts.push_back(*share > 0 ? fmt::format("copies and kernels overlap for {} of the shorter",
                                             share_text(*share))
                               : "no copy overlaps a kernel");
  }
  if (facts.empty()) {
    return "This trace cannot tell whether its work overlaps.";
  }
  return fmt::format("{} {}.", trace.hides_graphs ? hidden + " Outside them" : "In this trace",
                     fmt::join(facts, ", and "));
}

/// How idle the GPU is, why, and how much of that may be the profiler.
std::string trace_headline(const TraceSummary& trace, const std::vector<Cause>& causes) {
  const TimelineSummary& timeline = trace.timeline;
  std::string text = overlap_sentence(trace);
  const auto figure = [&trace](const char* metric) {
    const auto known = std::ranges::find(trace.figures, metric, &Evidence::metric);
    return known == trace.figures.end() ? std::nullopt : known->profiled;
  };
  const auto span = static_cast<double>(timeline.span_ns.value_or(0));
  if (span > 0 && !timeline.gpu_busy_ns) {
    text = "This trace lacks the GPU work of many launches, so it cannot tell how idle the GPU is.";
  } else if (span > 0) {
    const auto busy_in_step = figure(gpu_busy_metric);
    text = fmt::format(
        "The {} idle for {} of {} {}{}.", timeline.devices > 1 ? "GPUs are" : "GPU is",
        share_text(1 - static_cast<double>(timeline.gpu_busy_ns.value_or(0)) / span),
        timeline.devices > 1 ? "their summed" : "this trace's", duration_text(span),
        busy_in_step ? fmt::format(", and for {} of a step", share_text(1 - *busy_in_step)) : "");
  }
  if (!causes.empty()) {
    text += fmt::format(" What costs most is {}.", name_of(causes.front().kind));
  }
  if (timeline.profiler_overhead_ns > 0) {
    text += fmt::format(" The profiler records {} as its own overhead, its start and end included.",
                        duration_text(static_cast<double>(*timeline.profiler_overhead_ns)));
  }
  if (!trace.profiler_options.empty()) {
    text += fmt::format(" The profiler ran with {}, which may slow the program.",
                        listed(trace.profiler_options));
  }
  return text;
}

std::string comparison_headline(const Report& report) {
  if (report.is_of_other_work) {
    return "The traces are not of the same work, so no difference is blamed on anything.";
  }
  const Findings findings = report.findings;
  std::vector<std::string> states;
  for (const Finding* finding : with_status(findings, Status::found)) {
    states.emplace_back(wording_of(finding->kind).state);
  }
  const bool keeps_streams = rules_out(findings, FindingKind::serialization);
  if (!states.empty()) {
    return fmt::format("In AFTER, {}{}.", keeps_streams ? "streams are not serialized, but " : "",
                       listed(states));
  }
  if (const std::string unproven = unproven_change(findings); !unproven.empty()) {
    return fmt::format("From BEFORE to AFTER {}, but two traces do not prove it{}", unproven,
                       open_checks_text(findings));
  }
  if (with_status(findings, Status::ruled_out).empty()) {
    return "These two traces cannot show whether anything changed.";
  }
  return "No change was found from BEFORE to AFTER" + open_checks_text(findings);
}

}  // namespace

Sections one_trace_sections(const Report& report) {
  const TraceSummary trace =
      report.traces.empty()
          ? TraceSummary{report.path, "cuperturb", "",
                         "",          "",          report.timeline.value_or(TimelineSummary{})}
          : report.traces.front();
  Section first{Topic::trace, trace_headline(trace, report.causes), totals({&trace, 1}, {"", ""}),
                report.causes.empty() ? Status::not_applicable : Status::found};
  if (trace.timeline.span_ns > 0) {
    first.blocks.emplace_back(Prose{{"Overlap", overlap_sentence(trace)}});
  }
  first.blocks.emplace_back(remarks_of(trace));
  Sections sections{
      std::move(first),
      causes_section(report, "What holds the program back in this trace"),
      kernel_questions_section(report),
      {.topic = Topic::breakdown,
       .title = "Where the time goes",
       .blocks = {top_rows_table(report, Scope::kernel), top_rows_table(report, Scope::stream)},
       .weight = Weight::supporting}};
  append(sections, breakdown_sections(report));
  sections.push_back(warnings_section(report));
  sections.push_back(
      {.blocks = {Prose{
           {.text = "This is the trace in", .literal = report.path},
           {.text = fmt::format("Its format is {}.", source_text(trace))},
           {.text = "One trace cannot show what the profiler changed; 'cuperturb run' can."}}}});
  return sections;
}

Sections two_traces_sections(const Report& report) {
  const TraceSummary& before = report.traces.at(0);
  const TraceSummary& after = report.traces.at(1);
  Section both{.topic = Topic::breakdown,
               .title = "The two traces",
               .blocks = totals(Traces(report.traces).first(2),
                                {"", two_results.baseline, two_results.profiled}),
               .weight = Weight::supporting};
  both.blocks.emplace_back(remarks_of(before, after));
  Sections sections{{Topic::trace,
                     comparison_headline(report),
                     {evidence_table(telling_evidence(report.findings), two_results),
                      picture_of(report.findings, two_results.baseline, two_results.profiled),
                      found_passages(report.findings), other_checks(report.findings)},
                     verdict_of(report.findings)},
                    warnings_section(report),
                    std::move(both),
                    reasons_section(report.findings, "The other checks")};
  append(sections, breakdown_sections(report));
  sections.push_back(
      {.blocks = {Prose{
           {.text = fmt::format("BEFORE ({}) is", source_text(before)), .literal = before.path},
           {.text = fmt::format("AFTER ({}) is", source_text(after)), .literal = after.path},
           {.text = "Two traces show a change of structure, but cannot prove a small change of "
                    "speed."}}}});
  return sections;
}

}  // namespace cuperturb::outline
