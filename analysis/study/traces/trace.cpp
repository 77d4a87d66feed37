#include "analysis/study/traces/trace.hpp"

#include "analysis/read/profiles/import_trace.hpp"
#include "analysis/read/readers.hpp"
#include "analysis/study/traces/native_source.hpp"

namespace cuperturb {

Trace::Trace(ImportedTrace source, std::string path)
    : source_(std::move(source)), path_(std::move(path)) {
  // Such a log says how long each call took, and never when it began.
  const bool has_call_times = source_.format != "cuda-profile";
  for (ImportedProcess& process : source_.processes) {
    Timeline& timeline = process.timeline;
    if (timeline.operations.empty()) {
      continue;
    }
    const Abilities& can = timeline.can_tell;
    const bool has_one_clock = has_call_times && can.operation_times && can.correlation;
    LinkedTimeline& linked =
        processes_.emplace_back(LinkedTimeline{process, timeline, WorkLinks(timeline)});
    linked.census = take_census(timeline, linked.links, has_one_clock);
    linked.has_bursts = has_one_clock && linked.census.clocks_agree() &&
                        linked.links.orphans().size() < timeline.operations.size();
    census_.add(linked.census);
  }
}

bool Trace::can_tell(bool Abilities::*ability) const {
  return !processes_.empty() && std::ranges::all_of(processes_, [ability](const auto& process) {
    return process.timeline.can_tell.*ability;
  });
}

bool Trace::has_bursts() const {
  return !processes_.empty() && std::ranges::all_of(processes_, &LinkedTimeline::has_bursts);
}

std::vector<std::string> Trace::command() const {
  const bool is_known = !processes_.empty() && !processes_.front().process.command.empty();
  return is_known ? processes_.front().process.command : std::vector<std::string>{"COMMAND"};
}

std::string Trace::profiler() const {
  return std::string(preset_of_format(source_.format));
}

std::optional<TraceFolder> read_native_traces(const std::filesystem::path& path) {
  TraceFolder content;
  if (std::error_code error; std::filesystem::is_directory(path, error)) {
    content = read_trace_folder(path);
  } else if (is_native_trace_file(path)) {
    content.traces.push_back(read_native_trace(path));
  }
  if (content.traces.empty() && !content.unreadable.empty()) {
    throw InputError(content.unreadable.front());
  }
  return content.traces.empty() ? std::nullopt : std::optional(std::move(content));
}

Trace load_trace(const std::filesystem::path& path, const AnalysisOptions& options) {
  const std::optional<TraceFolder> native = read_native_traces(path);
  return {native ? as_imported(*native) : import_trace(path, options.export_nsys), path.string()};
}

}  // namespace cuperturb
