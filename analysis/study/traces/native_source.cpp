#include "analysis/study/traces/native_source.hpp"

#include <algorithm>
#include <map>

#include "analysis/measure/gpu_work.hpp"
#include "analysis/measure/outstanding_work.hpp"
#include "analysis/measure/trace_health.hpp"
#include "analysis/model/append.hpp"
#include "analysis/read/profiles/api_names.hpp"
#include "analysis/read/profiles/call_links.hpp"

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

/// Puts the witness's calls in the recorder's terms: its ids, its streams and its table of names.
void adopt_witnessed_calls(Timeline& timeline, const Timeline& host, bool may_end_early) {
  std::vector<Burst> bursts = find_bursts(host);
  link_operations(bursts, timeline, may_end_early);
  timeline.calls = host.calls;
  timeline.can_tell.host_calls = true;
  std::map<std::uint64_t, std::uint64_t> streams;
  for (const Burst& burst : bursts) {
    for (const Submit& submit : burst.submits) {
      if (!submit.operations.empty()) {
        const Operation& work = *submit.operations.front();
        timeline.calls[submit.call - host.calls.data()].correlation = work.correlation;
        streams.try_emplace(stream_of(*submit.call), work.stream);
      }
    }
  }
  std::map<NameId, NameId> names;
  const auto own_name = [&](NameId name) {
    const auto [entry, is_new] = names.try_emplace(name);
    return is_new ? entry->second = timeline.names.intern(host.names[name]) : entry->second;
  };
  for (HostCall& call : timeline.calls) {
    call.api = own_name(call.api);
    call.kernel = own_name(call.kernel);
    call.stream = streams[stream_of(call)];
  }
  if (!host.ranges.empty()) {
    timeline.ranges = host.ranges;
    for (NamedSpan& range : timeline.ranges) {
      range.name = own_name(range.name);
    }
  }
}

const ProcessTrace* witness_beside(const ProcessTrace& recorder, const Program& program) {
  const auto witness = std::ranges::find_if(program.witness_traces, [&](const ProcessTrace* each) {
    return !each->timeline.calls.empty() && gpu_trace_for(*each, program) == &recorder;
  });
  return witness == program.witness_traces.end() ? nullptr : *witness;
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

std::vector<std::string> native_warnings(const TraceFolder& content) {
  std::vector<std::string> warnings = content.unreadable;
  for (const ProcessTrace& trace : content.traces) {
    append(warnings, trace_warnings(trace));
  }
  if (std::ranges::none_of(content.traces,
                           [](auto& trace) { return trace.timeline.can_tell.operations; })) {
    warnings.emplace_back("No GPU timeline was recorded.");
  }
  return warnings;
}

ImportedTrace as_imported(const TraceFolder& content) {
  ImportedTrace imported{.format = native_format, .warnings = native_warnings(content)};
  const Program program = program_in(content);
  for (const ProcessTrace* recorder : program.recorder_traces) {
    imported.is_incomplete |= has_gaps(*recorder) || recorder->timeline.untimed_operations > 0;
    if (!recorder->timeline.can_tell.operations) {
      continue;
    }
    imported.processes.push_back({recorder->pid, {}, recorder->arguments, recorder->timeline});
    Timeline& timeline = imported.processes.back().timeline;
    timeline.untimed_operations = 0;  // They have their warning.
    if (const ProcessTrace* witness = witness_beside(*recorder, program)) {
      adopt_witnessed_calls(timeline, witness->timeline, recorder->cut_short());
    } else {
      interpret_recorded_calls(timeline);
    }
    if (imported.gpu.empty() && !timeline.devices.empty()) {
      imported.gpu = timeline.devices.front().name;
    }
  }
  return imported;
}

}  // namespace cuperturb
