#include "analysis/study/traces/open_profile.hpp"

#include <algorithm>
#include <map>

#include "analysis/measure/gpu_work.hpp"
#include "analysis/measure/trace_health.hpp"
#include "analysis/model/append.hpp"
#include "analysis/read/profiles/api_names.hpp"
#include "analysis/read/profiles/call_links.hpp"
#include "analysis/read/profiles/import_trace.hpp"

namespace cuperturb {
namespace {

/// The recorder notes only a call's name and times, as other tracers do.
void interpret_recorded_calls(Timeline& timeline) {
  std::map<NameId, std::pair<NameId, ApiMeaning>> known;
  for (HostCall& call : timeline.calls) {
    const auto [entry, is_new] = known.try_emplace(call.api);
    if (is_new) {
      const std::string name(plain_api_name(timeline.names[call.api]));
      entry->second = {timeline.names.intern(name), api_meaning(name)};
    }
    const auto& [name, meaning] = entry->second;
    call.api = name;
    call.kind = meaning.kind;
    call.flags |= meaning.flags;
  }
  mark_nested_calls(timeline);
  link_calls(timeline, {});
}

}  // namespace

Program program_in(const TraceFolder& content) {
  Program program;
  for (const ProcessTrace& trace : content.traces) {
    (trace.source == format::Source::witness ? program.witness_traces : program.recorder_traces)
        .push_back(&trace);
  }
  return program;
}

std::vector<Message> native_warnings(const TraceFolder& content) {
  std::vector<Message> warnings = quotations(content.unreadable);
  for (const ProcessTrace& trace : content.traces) {
    append(warnings, trace_warnings(trace));
  }
  if (std::ranges::none_of(content.traces,
                           [](auto& trace) { return trace.timeline.can_tell.operations; })) {
    warnings.emplace_back(Reason::no_gpu_timeline);
  }
  return warnings;
}

std::shared_ptr<const Profile> profile_of(const TraceFolder& content, const std::string& path) {
  ImportedTrace imported{.format = native_format};
  std::map<std::size_t, Timeline> witnessed;
  const Program program = program_in(content);
  for (const ProcessTrace* recorder : program.recorder_traces) {
    imported.is_incomplete |= has_gaps(*recorder) || recorder->timeline.untimed_operations > 0;
    if (!recorder->timeline.can_tell.operations) {
      continue;
    }
    imported.processes.push_back({recorder->pid, {}, recorder->arguments, recorder->timeline});
    Timeline& timeline = imported.processes.back().timeline;
    timeline.untimed_operations = 0;  // They have their warning.
    const auto witness =
        std::ranges::find_if(program.witness_traces, [&](const ProcessTrace* each) {
          return !each->timeline.calls.empty() && recorder_beside(*each, program) == recorder;
        });
    if (witness != program.witness_traces.end()) {
      witnessed[imported.processes.size() - 1] = (*witness)->timeline;
    } else {
      interpret_recorded_calls(timeline);
    }
    if (imported.gpu.empty() && !timeline.devices.empty()) {
      imported.gpu = timeline.devices.front().name;
    }
  }
  return std::make_shared<const Profile>(std::move(imported), path, std::move(witnessed),
                                         native_warnings(content));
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

std::shared_ptr<const Profile> open_profile(const std::filesystem::path& path,
                                            const AnalysisOptions& options) {
  const std::optional<TraceFolder> native = read_native_traces(path);
  return native ? profile_of(*native, path)
                : std::make_shared<const Profile>(import_trace(path, options.export_nsys), path);
}

}  // namespace cuperturb
