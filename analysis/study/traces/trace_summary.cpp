#include "analysis/study/traces/trace_summary.hpp"

#include <fmt/core.h>

#include "analysis/measure/summary.hpp"
#include "analysis/report/wording.hpp"
#include "analysis/study/traces/native_source.hpp"
#include "analysis/study/traces/overlap_test.hpp"

namespace cuperturb {

Evidence evidence_of_two(std::string metric, std::string unit, double before, double after) {
  const bool has_ratio = before > 0 && unit != "share";
  return {.metric = std::move(metric),
          .unit = std::move(unit),
          .baseline = before,
          .profiled = after,
          .ratio = has_ratio ? std::optional(after / before) : std::nullopt,
          .rounds = 1,
          .source = trace_source};
}

TraceSummary summary_of(const Trace& trace) {
  const ImportedTrace& source = trace.source();
  TraceSummary summary{trace.path(), source.format, source.tool_version, source.gpu, source.driver};
  std::vector<const Timeline*> timelines;
  timelines.reserve(source.processes.size());
  for (const ImportedProcess& process : source.processes) {
    timelines.push_back(&process.timeline);
  }
  summary.timeline = summarize(timelines, source.devices_are_separate);
  summary.remarks = source.remarks;
  if (source.overlap_test) {
    describe_overlap_test(*source.overlap_test, summary);
  }
  return summary;
}

std::vector<std::string> warnings_about(const Trace& trace) {
  std::vector<std::string> warnings = trace.source().warnings;
  const auto warn = [&warnings](std::uint64_t count, const char* noun, const char* trouble) {
    if (count > 0) {
      warnings.push_back(fmt::format("The trace has {} {}", counted(count, noun), trouble));
    }
  };
  std::uint64_t untimed = 0;
  for (const ImportedProcess& process : trace.source().processes) {
    untimed += process.timeline.untimed_operations;
  }
  warn(untimed, "GPU operation", "without valid times. Such work is left out.");
  const LaunchCensus& census = trace.census();
  // The witness and the recorder each have a clock of their own, and those may differ a little.
  warn(trace.source().format == native_format ? census.far_early : census.early, "GPU operation",
       "placed before the call that submitted it, so its two clocks disagree.");
  warn(census.clocks_agree() ? 0 : census.waited_for.overdue, "wait",
       "that ended before the work that was waited for, so its two clocks disagree.");
  warn(
      census.without_work, "launch call",
      "without a kernel: records were lost, or tracing stopped first. Such bursts are not judged.");
  warn(census.closed_graphs, "graph launch call",
       "without the graph's kernels, which the totals leave out. nsys lists them with "
       "--cuda-graph-trace=node.");
  warn(census.submits_with_work > 0 ? census.without_call : 0, "kernel",
       "without a launch call: it came before tracing began, or by a call that was not traced.");
  return warnings;
}

}  // namespace cuperturb
