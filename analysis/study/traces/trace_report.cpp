#include "analysis/study/traces/trace_report.hpp"

#include <future>

#include "analysis/measure/summary.hpp"
#include "analysis/model/append.hpp"
#include "analysis/read/profiles/import_trace.hpp"
#include "analysis/report/breakdown.hpp"
#include "analysis/report/cause_ranking.hpp"
#include "analysis/report/views/views.hpp"
#include "analysis/study/traces/native_source.hpp"
#include "analysis/study/traces/trace_causes.hpp"
#include "analysis/study/traces/trace_summary.hpp"
#include "analysis/study/traces/trace_views.hpp"

namespace cuperturb {
namespace {

Ledger ledger_of(const Trace& trace, const std::deque<Places>& places) {
  Ledger ledger;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const LinkedTimeline& process = trace.processes()[index];
    enter_process(ledger, process.timeline, process.links, places[index]);
  }
  return ledger;
}

/// The witness names every stream and event, so its calls are followed as in an experiment.
Report report_witnessed(const TraceFolder& content, const std::string& path, ViewDetail views) {
  const Program program = program_in(content);
  TraceSummary summary{path, native_format};
  std::vector<const Timeline*> timelines;
  for (const ProcessTrace* recorder : program.recorder_traces) {
    if (const Timeline& timeline = recorder->timeline; timeline.can_tell.operations) {
      timelines.push_back(&timeline);
      summary.gpu = timeline.devices.empty() ? summary.gpu : timeline.devices.front().name;
    }
  }
  summary.timeline = summarize(timelines);

  Report report;
  const GpuWork work = gpu_work_of(program);
  const std::vector<std::string>& command = content.traces.front().arguments;
  report.timeline = summary.timeline;
  report.traces = {std::move(summary)};
  report.causes = causes_in(work, command);
  report.breakdown = breakdown_of(work);
  report.kernel_questions = kernel_questions_in(work.ledger, command);
  report.warnings = native_warnings(content);
  report.views = views_of_traces({{view_title(path), traced_processes(program)}}, report, views);
  return report;
}

bool has_witnessed_calls(const TraceFolder& content) {
  return std::ranges::any_of(program_in(content).witness_traces,
                             [](auto* witness) { return !witness->timeline.calls.empty(); });
}

}  // namespace

Report report_on(const Trace& trace, ViewDetail views) {
  std::deque<Places> places;
  for (const LinkedTimeline& process : trace.processes()) {
    places.emplace_back(process.timeline);
  }
  // Either half takes about as long as the other.
  auto totals = std::async([&] { return std::pair(summary_of(trace), ledger_of(trace, places)); });
  TraceCauses found = find_causes(trace, places);
  auto [summary, ledger] = totals.get();
  found.work.ledger = std::move(ledger);
  append(summary.remarks, std::move(found.remarks));

  Report report;
  report.timeline = summary.timeline;
  report.traces = {std::move(summary)};
  report.causes = std::move(found.causes);
  report.breakdown = breakdown_of(found.work);
  for (BreakdownRow& row : report.breakdown) {
    for (Evidence& measurement : row.measurements) {
      measurement.source = trace_source;
    }
  }
  report.kernel_questions = kernel_questions_in(found.work.ledger, trace.command());
  report.warnings = warnings_about(trace);
  report.views = views_of_trace(trace, report, views);
  return report;
}

Report report_trace(const std::filesystem::path& path, const AnalysisOptions& options) {
  const std::optional<TraceFolder> native = read_native_traces(path);
  if (!native) {
    return report_on({import_trace(path, options.export_nsys), path.string()}, options.views);
  }
  if (has_witnessed_calls(*native)) {
    return report_witnessed(*native, path.string(), options.views);
  }
  const Trace trace(as_imported(*native), path.string());
  Report report = report_on(trace, options.views);
  if (!trace.processes().empty() && trace.census().submits_with_work == 0) {
    report.warnings.emplace_back(
        "Causes were not looked for: they need the witness's trace of the same process, which "
        "'cuperturb record' keeps in the same folder.");
  }
  return report;
}

}  // namespace cuperturb
