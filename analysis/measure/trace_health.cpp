#include "analysis/measure/trace_health.hpp"

#include <fmt/core.h>

#include "analysis/measure/program.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {

bool gave_up(const ProcessTrace& trace) {
  return trace.find_notice(format::NoticeCode::failed) != nullptr ||
         trace.find_notice(format::NoticeCode::stood_aside) != nullptr;
}

bool has_gaps(const ProcessTrace& trace) {
  // The witness stores each call as it happens; the recorder loses what it has not yet flushed.
  const bool lost_its_end = trace.source == format::Source::recorder && trace.cut_short();
  return trace.damaged || trace.lost_records > 0 || lost_its_end || gave_up(trace);
}

std::vector<std::string> trace_warnings(const ProcessTrace& trace, bool was_stopped) {
  const bool is_recorder = trace.source == format::Source::recorder;
  const char* const library = is_recorder ? "recorder" : "witness";
  const std::string subject =
      fmt::format("The {}'s trace of {}", library,
                  trace.executable.empty() ? "a process" : base_name(trace.executable));
  std::vector<std::string> warnings;
  // An image that made no CUDA call and was replaced by exec lost nothing.
  if (trace.cut_short() && !was_stopped && (is_recorder || !trace.timeline.calls.empty())) {
    warnings.push_back(subject + " is cut short: the process did not exit in an orderly way.");
  }
  if (trace.damaged) {
    warnings.push_back(subject + " is damaged or truncated; what was whole has been read.");
  }
  if (trace.lost_records > 0) {
    warnings.push_back(fmt::format("{} lost {}.", subject, counted(trace.lost_records, "record")));
  }
  if (const auto untimed = trace.timeline.untimed_operations) {
    warnings.push_back(fmt::format("{} has {} without valid times, which are left out.", subject,
                                   counted(untimed, "GPU operation")));
  }
  if (trace.unknown_records > 0) {
    warnings.push_back(fmt::format("{} has {} of a kind that this version skips.", subject,
                                   counted(trace.unknown_records, "record")));
  }
  for (const Notice& notice : trace.notices) {
    if (notice.code == format::NoticeCode::failed) {
      warnings.push_back(fmt::format("The {} failed: {}", library, notice.text));
    } else if (notice.code == format::NoticeCode::stood_aside) {
      warnings.push_back(fmt::format("The {} stood aside: {}", library, notice.text));
    } else if (notice.code == format::NoticeCode::remark) {
      warnings.push_back(fmt::format("The {} notes: {}", library, notice.text));
    }
  }
  return warnings;
}

}  // namespace cuperturb
