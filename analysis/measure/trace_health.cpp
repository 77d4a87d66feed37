#include "analysis/measure/program.hpp"
#include "analysis/model/symbols.hpp"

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

std::vector<Message> trace_warnings(const ProcessTrace& trace, bool was_stopped) {
  const bool is_recorder = trace.source == format::Source::recorder;
  const std::string library = trace.source == format::Source::witness ? "witness" : "recorder";
  const Message process = trace.executable.empty()
                              ? Message{Reason::some_process}
                              : Message{Reason::quoted, base_name(trace.executable)};
  std::vector<Message> warnings;
  const auto warn = [&](Reason reason, std::uint64_t count) {
    if (count > 0) {
      warnings.emplace_back(reason, library, process, count);
    }
  };
  // An image that made no CUDA call and was replaced by exec lost nothing.
  const bool may_lack_its_end = !was_stopped && (is_recorder || !trace.timeline.calls.empty());
  warn(Reason::trace_cut_short, trace.cut_short() && may_lack_its_end ? 1 : 0);
  warn(Reason::trace_damaged, trace.damaged ? 1 : 0);
  warn(Reason::trace_lost_records, trace.lost_records);
  warn(Reason::trace_untimed_work, trace.timeline.untimed_operations);
  warn(Reason::trace_unknown_records, trace.unknown_records);
  for (const Notice& notice : trace.notices) {
    if (notice.code == format::NoticeCode::failed) {
      warnings.emplace_back(Reason::library_failed, library, notice.text);
    } else if (notice.code == format::NoticeCode::stood_aside) {
      warnings.emplace_back(Reason::library_stood_aside, library, notice.text);
    } else if (notice.code == format::NoticeCode::remark) {
      warnings.emplace_back(Reason::library_notes, library, notice.text);
    }
  }
  return warnings;
}

}  // namespace cuperturb
