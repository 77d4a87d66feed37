// What a trace is, and its totals.
#include <algorithm>

#include "analysis/measure/summary.hpp"
#include "analysis/model/overlap_test.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/study/traces/traces.hpp"

namespace cuperturb {
namespace {

Message reading_of(const OverlapTest& test) {
  constexpr double next_to_none = 0.05;
  // The first and the last piece have nothing to overlap with.
  const double possible = 1 - 1.0 / std::max(test.streams, 2);
  const double share = overlap_share_of(test);
  if (share < next_to_none) {
    return {Reason::no_overlap, test.streamed_ns, test.in_turn_ns};
  }
  return {share < possible / 2 ? Reason::poor_overlap : Reason::good_overlap, share,
          test.kernel_ns < test.copy_ns ? "kernel" : "copy"};
}

void describe_overlap_test(const OverlapTest& test, TraceSummary& summary,
                           std::vector<Message>& remarks) {
  summary.timeline.overlap_share = overlap_share_of(test);
  const auto add = [&summary](const char* metric, std::optional<double> ns) {
    if (ns) {
      summary.figures.push_back(
          {.metric = metric, .unit = "ns", .profiled = ns, .rounds = 1, .source = trace_source});
    }
  };
  add("copy", test.copy_ns);
  add("kernel", test.kernel_ns);
  add("without streams", test.in_turn_ns);
  add("with streams", test.streamed_ns);
  add("expected by the sample", test.expected_ns);
  if (adds_up(test)) {
    remarks.push_back(reading_of(test));
  }
  if (test.expected_ns && *test.expected_ns < test.copy_ns) {
    remarks.emplace_back(Reason::expected_out_of_reach, *test.expected_ns / millisecond,
                         test.copy_ns / millisecond);
  }
  remarks.emplace_back(Reason::totals_have_no_causes);
}

}  // namespace

void add_summary(Study& study, const Profile& profile) {
  const ImportedTrace& source = profile.source();
  TraceSummary& summary = study.figures.traces.emplace_back(
      TraceSummary{profile.path(), source.format, source.tool_version, source.gpu, source.driver});
  std::vector<const Timeline*> timelines;
  timelines.reserve(source.processes.size());
  for (const ImportedProcess& process : source.processes) {
    timelines.push_back(&process.timeline);
  }
  summary.timeline = summarize(timelines, source.devices_are_separate);
  study.remarks.push_back(quotations(source.remarks));
  if (source.overlap_test) {
    describe_overlap_test(*source.overlap_test, summary, study.remarks.back());
  }
  study.settling_command =
      run_command_text(profile.command(), std::string(preset_of_format(source.format)));
}

std::string run_command_text(const std::vector<std::string>& command, const std::string& profiler) {
  return "cuperturb run " + (profiler.empty() ? "" : command_text({"-p", profiler}) + " ") + "-- " +
         command_text(command);
}

}  // namespace cuperturb
