// Turns the raw records of a native trace into a ProcessTrace.
#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "analysis/model/lists.hpp"
#include "analysis/read/file_content.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/native/record_walk.hpp"
#include "analysis/read/native/witnessed_calls.hpp"
#include "analysis/read/profiles/api_names.hpp"

namespace cuperturb {
namespace {

std::string_view up_to_zero(std::string_view bytes) {
  return bytes.substr(0, bytes.find('\0'));
}

std::pair<CpuSet, std::string> split_mask_and_text(std::string_view tail, std::size_t mask_bytes) {
  mask_bytes = std::min(mask_bytes, tail.size());
  return {CpuSet::from_mask(tail.substr(0, mask_bytes)),
          std::string(up_to_zero(tail.substr(mask_bytes)))};
}

template <typename Item>
void sort_by(std::vector<Item>& items, Nanoseconds Item::*time) {
  if (!std::ranges::is_sorted(items, {}, time)) {
    std::ranges::stable_sort(items, {}, time);
  }
}

/// Maps a writer's ticks to CLOCK_MONOTONIC by the line through its two most distant clock pairs.
class TraceClock {
 public:
  explicit TraceClock(const std::vector<format::ClockPair>& pairs) {
    format::ClockPair last{};
    for (const format::ClockPair& pair : pairs) {
      if (pair.ticks == 0 || pair.monotonic_ns == 0) {
        continue;
      }
      if (origin_.ticks == 0 || pair.monotonic_ns < origin_.monotonic_ns) {
        origin_ = pair;
      }
      if (pair.monotonic_ns > last.monotonic_ns) {
        last = pair;
      }
    }
    origin_time_ = plausible_time(static_cast<double>(origin_.monotonic_ns));
    if (last.ticks > origin_.ticks) {
      nanoseconds_per_tick_ = static_cast<double>(last.monotonic_ns - origin_.monotonic_ns) /
                              static_cast<double>(last.ticks - origin_.ticks);
    }
  }

  [[nodiscard]] Nanoseconds operator()(std::uint64_t ticks) const {
    const auto elapsed = static_cast<std::int64_t>(ticks - origin_.ticks);
    return origin_time_ + plausible_time(static_cast<double>(elapsed) * nanoseconds_per_tick_);
  }

  /// It never ends before it begins, though damaged ticks can wrap around.
  [[nodiscard]] Window window(std::uint64_t begin, std::uint64_t end) const {
    const Nanoseconds first = (*this)(begin);
    return {first, std::max(first, (*this)(std::max(begin, end)))};
  }

 private:
  format::ClockPair origin_{};
  Nanoseconds origin_time_ = 0;
  double nanoseconds_per_tick_ = 1;
};

/// One NVTX call, as the witness saw it.
struct NvtxEvent {
  Nanoseconds time = 0;
  std::uint64_t domain = 0;
  std::uint64_t range = 0;
  std::uint32_t thread = 0;
  NameId name = 0;
  format::NvtxAction action = format::NvtxAction::mark;
};

/// Pairs each pop with its push and each end with its start. `events` are sorted by time. A range
/// that was never closed lasts until `last_moment`, and a mark is a range of no length.
std::vector<NamedSpan> pair_nvtx_events(const std::vector<NvtxEvent>& events,
                                        Nanoseconds last_moment) {
  using format::NvtxAction;
  std::vector<NamedSpan> ranges;
  // By domain, thread and id. Pushed ranges have no id, and started ones end on any thread.
  std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint64_t>, std::vector<std::size_t>> open;
  for (const NvtxEvent& event : events) {
    const bool nests = event.action == NvtxAction::push || event.action == NvtxAction::pop;
    const bool closes = event.action == NvtxAction::pop || event.action == NvtxAction::end;
    const std::tuple key(event.domain, nests ? event.thread : 0, event.range);
    // A tool that is not listening may answer every start with zero, which identifies nothing.
    const bool has_id = event.range != 0;
    if (event.action == NvtxAction::mark) {
      ranges.push_back({event.time, event.time, event.thread, event.name});
    } else if (event.action == NvtxAction::push || (event.action == NvtxAction::start && has_id)) {
      open[key].push_back(ranges.size());
      ranges.push_back({event.time, std::max(event.time, last_moment), event.thread, event.name});
    } else if (const auto stack = open.find(key); stack != open.end() && closes) {
      ranges[stack->second.back()].end = event.time;
      stack->second.pop_back();
      if (stack->second.empty()) {
        open.erase(stack);
      }
    }
  }
  return ranges;
}

class RecordDecoder {
 public:
  RecordDecoder(ProcessTrace& trace, const TraceClock& clock) : trace_(trace), clock_(clock) {}

  /// Returns whether the record is of one of these types.
  template <typename... Records>
  bool decode(const RawRecord& raw) {
    return (decode_as<Records>(raw) || ...);
  }

  /// Pairs up the edges of ranges and sorts the lists.
  void finish() {
    Timeline& timeline = trace_.timeline;
    sort_by(nvtx_events_, &NvtxEvent::time);
    const Nanoseconds last_moment =
        timeline.end(std::max(trace_.closed.value_or(trace_.opened),
                              nvtx_events_.empty() ? 0 : nvtx_events_.back().time));
    append(timeline.ranges, pair_nvtx_events(nvtx_events_, last_moment));
    for (auto [id, range] : range_beginnings_) {
      const auto end = range_ends_.find(id);
      range.end = std::max(range.begin, end == range_ends_.end() ? last_moment : end->second);
      timeline.ranges.push_back(range);
    }
    sort_by(timeline.operations, &Operation::start);
    sort_by(timeline.calls, &HostCall::begin);
    sort_by(timeline.waits, &HostCall::begin);
    sort_by(timeline.ranges, &NamedSpan::begin);
    sort_by(timeline.overheads, &NamedSpan::begin);
    sort_by(timeline.host_probes, &HostProbe::time);
    sort_by(trace_.gpu_memory, &MemorySample::time);
    add_cupti_sessions();
    if (trace_.source == format::Source::witness) {
      number_submits(timeline.calls);
      timeline.canary_pauses = pauses_for(trace_.canary_probes, timeline.calls);
    }
    sort_by(trace_.threads, &ThreadStart::time);
    sort_by(trace_.affinity_changes, &AffinityChange::time);
  }

 private:
  template <typename Record>
  bool decode_as(const RawRecord& raw) {
    if (raw.kind != Record::kind) {
      return false;
    }
    if (const auto record = load_prefix<Record>(raw.bytes)) {
      thread_ = raw.thread;
      add(*record, raw.bytes.substr(sizeof(Record)));
    } else {
      trace_.damaged = true;
    }
    return true;
  }

  [[nodiscard]] NameId name_at(format::NameSpace space, std::uint64_t key,
                               std::uint64_t ticks) const {
    const auto named = names_.find({space, key});
    if (named == names_.end()) {
      return 0;
    }
    const auto& since = named->second;
    if (since.size() == 1 || ticks < since.begin()->first) {
      return since.begin()->second;
    }
    return std::prev(since.upper_bound(ticks))->second;
  }

  void add(const format::NameRecord& record, std::string_view tail) {
    names_[{record.space, record.key}][record.time] =
        trace_.timeline.names.intern(up_to_zero(tail));
  }

  void add(const format::ProcessRecord& record, std::string_view tail) {
    const auto take_string = [&tail] {
      const std::string_view text = up_to_zero(tail);
      tail.remove_prefix(std::min(tail.size(), text.size() + 1));
      return std::string(text);
    };
    trace_.forked = (record.flags & format::process_forked) != 0;
    trace_.arguments_cut = (record.flags & format::process_arguments_cut) != 0;
    trace_.executable = take_string();
    trace_.arguments.clear();
    while (trace_.arguments.size() < record.argument_count && !tail.empty()) {
      trace_.arguments.push_back(take_string());
    }
  }

  void add(const format::NoticeRecord& record, std::string_view tail) {
    trace_.notices.push_back({record.code, std::string(up_to_zero(tail)), clock_(record.time)});
  }

  void add(const format::CallRecord& record, std::string_view /*tail*/) {
    const Nanoseconds begin = clock_(record.begin);
    const bool returned = record.end != 0;
    const NameId api = name_at(format::NameSpace::api, record.api, record.begin);
    trace_.timeline.calls.push_back({
        .begin = begin,
        .end = returned ? std::max(begin, clock_(record.end)) : begin,
        .stream = record.stream,
        .subject = record.subject,
        .amount = record.amount,
        .thread = thread_,
        .api = api,
        .kernel = record.call == CallKind::kernel_launch
                      ? name_at(format::NameSpace::kernel, record.subject,
                                std::max(record.begin, record.end))
                      : 0,
        .kind = record.call,
        .flags = record.flags,
        .returned = returned,
        .context = context_of(record),
    });
    // Before format 1.5 the witness took these for waits.
    if (HostCall& call = trace_.timeline.calls.back();
        call.has(format::call_synchronous) && stays_on_device(trace_.timeline.names[api])) {
      call.flags &= static_cast<std::uint8_t>(~format::call_synchronous);
    }
  }

  std::uint16_t number_of_context(std::uint64_t handle) {
    return contexts_.try_emplace(handle, contexts_.size()).first->second;
  }

  /// The one that the call names, or else its thread's.
  std::uint16_t context_of(const format::CallRecord& call) {
    if (contexts_.empty()) {
      return 0;
    }
    const std::uint64_t named =
        call.stream == format::every_stream                                           ? call.amount
        : call.call == CallKind::context_wait || call.call == CallKind::stream_create ? call.subject
                                                                                      : 0;
    return named != 0 ? number_of_context(named) : current_contexts_[thread_];
  }

  void add(const format::ContextRecord& record, std::string_view /*tail*/) {
    current_contexts_[thread_] = number_of_context(record.context);
  }

  void add(const format::CuptiClientRecord& record, std::string_view /*tail*/) {
    cupti_switches_[clock_(record.time)] = record.is_on != 0;
  }

  void add_cupti_sessions() {
    bool was_on = false;
    for (const auto& [time, is_on] : cupti_switches_) {
      if (is_on && !was_on) {
        trace_.cupti_sessions.push_back({time, Window::all_time().end});
      } else if (was_on && !is_on) {
        trace_.cupti_sessions.back().end = time;
      }
      was_on = is_on;
    }
  }

  void add(const format::GpuMemoryRecord& record, std::string_view /*tail*/) {
    trace_.gpu_memory.push_back({clock_(record.time), record.used_bytes});
  }

  void add(const format::ThreadRecord& record, std::string_view tail) {
    auto [allowed, module] = split_mask_and_text(tail, record.mask_bytes);
    trace_.threads.push_back({clock_(record.time), thread_, record.creator, std::move(module),
                              record.routine_offset, std::move(allowed)});
  }

  void add(const format::AffinityRecord& record, std::string_view tail) {
    auto [allowed, setter] = split_mask_and_text(tail, record.mask_bytes);
    trace_.affinity_changes.push_back(
        {clock_(record.time), record.target, std::move(setter), std::move(allowed)});
  }

  void add(const format::CanaryRecord& record, std::string_view /*tail*/) {
    trace_.canary_probes.push_back(
        {record.pattern, record.outcome, record.launch_blocked != 0, clock_(record.time)});
  }

  void add(const format::HostProbeRecord& record, std::string_view /*tail*/) {
    const Nanoseconds time = clock_(record.begin);
    trace_.timeline.host_probes.push_back(
        {time, clock_(record.end) - time, static_cast<Nanoseconds>(record.cpu_wait_ns), thread_});
  }

  void add(const format::NvtxRecord& record, std::string_view tail) {
    const NameId name = record.string != 0
                            ? name_at(format::NameSpace::nvtx_string, record.string, record.time)
                            : trace_.timeline.names.intern(up_to_zero(tail));
    nvtx_events_.push_back(
        {clock_(record.time), record.domain, record.range, thread_, name, record.action});
  }

  void add(const format::OperationRecord& record, std::string_view /*tail*/) {
    if (record.start == 0 || record.end < record.start) {
      ++trace_.timeline.untimed_operations;
      return;
    }
    const Nanoseconds start = clock_(record.start);
    const NameId name = name_at(format::NameSpace::kernel, record.name, record.start);
    trace_.timeline.operations.push_back({
        .start = start,
        .end = std::max(start, clock_(record.end)),
        .amount = record.amount,
        .stream = record.stream,
        .correlation = record.correlation,
        .name = name,
        .registers_per_thread = record.registers_per_thread,
        .shared_memory_kib = record.shared_memory_kib,
        .device = record.device,
        .kind = record.operation,
        .direction = record.direction,
        .pageable = (record.flags & format::operation_pageable) != 0,
        .in_graph = (record.flags & format::operation_in_graph) != 0,
        .communicates = communicates_(name),
    });
  }

  void add(const format::ApiRecord& record, std::string_view /*tail*/) {
    const Window span = clock_.window(record.begin, record.end);
    trace_.timeline.calls.push_back({
        .begin = span.begin,
        .end = span.end,
        .thread = record.thread,
        .correlation = record.correlation,
        .api = name_at(format::NameSpace::api, record.api, record.begin),
        .flags = record.result == 0 ? std::uint8_t{0} : std::uint8_t{format::call_failed},
    });
  }

  void add(const format::GpuWaitRecord& record, std::string_view /*tail*/) {
    const Window span = clock_.window(record.begin, record.end);
    trace_.timeline.waits.push_back({
        .begin = span.begin,
        .end = span.end,
        .stream = record.stream,
        .correlation = record.correlation,
        .kind = record.call,
    });
  }

  void add(const format::MarkerRecord& record, std::string_view tail) {
    const Nanoseconds time = clock_(record.time);
    if (record.edge == format::MarkerEdge::end) {
      range_ends_[record.id] = time;
      return;
    }
    const NamedSpan span{time, time, record.thread, trace_.timeline.names.intern(up_to_zero(tail))};
    if (record.edge == format::MarkerEdge::begin) {
      range_beginnings_[record.id] = span;
    } else {
      trace_.timeline.ranges.push_back(span);
    }
  }

  void add(const format::OverheadRecord& record, std::string_view tail) {
    const Window span = clock_.window(record.begin, record.end);
    trace_.timeline.overheads.push_back(
        {span.begin, span.end, record.thread, trace_.timeline.names.intern(up_to_zero(tail))});
  }

  void add(const format::DeviceRecord& record, std::string_view tail) {
    trace_.timeline.devices.push_back(
        {record.device, std::string(up_to_zero(tail)), record.multiprocessors,
         record.warps_per_multiprocessor, record.blocks_per_multiprocessor,
         record.registers_per_multiprocessor, record.shared_bytes_per_multiprocessor,
         record.copy_engines});
  }

  void add(const format::StreamRecord& record, std::string_view /*tail*/) {
    trace_.timeline.stream_kinds[record.stream] = record.stream_kind;
    trace_.timeline.stream_priorities[record.stream] = record.priority;
  }

  ProcessTrace& trace_;
  TraceClock clock_;
  PerName<bool> communicates_{trace_.timeline.names, is_communication};
  std::uint32_t thread_ = 0;  // of the record in hand
  /// A key can be used again for another name, so each has its names by their ticks.
  std::map<std::pair<format::NameSpace, std::uint64_t>, std::map<std::uint64_t, NameId>> names_;
  std::unordered_map<std::uint32_t, NamedSpan> range_beginnings_;
  std::unordered_map<std::uint32_t, Nanoseconds> range_ends_;
  std::vector<NvtxEvent> nvtx_events_;
  std::map<Nanoseconds, bool> cupti_switches_;
  std::unordered_map<std::uint64_t, std::uint16_t> contexts_;
  std::map<std::uint32_t, std::uint16_t> current_contexts_;  // by thread
};

}  // namespace

void decode_records(std::string_view file, const format::FileHeader& header, ProcessTrace& trace) {
  using namespace format;
  // Threads share the clock and the names, so a first pass gathers those.
  std::vector<ClockPair> clock_pairs{header.opened, header.closed};
  std::vector<RawRecord> names;
  std::size_t calls = 0;
  std::size_t operations = 0;
  const auto note_clock = [&](const ChunkHeader& chunk) { clock_pairs.push_back(chunk.opened); };
  walk_records(file, header, note_clock, [&](const RawRecord& raw) {
    if (raw.kind == RecordKind::clock) {
      clock_pairs.push_back(load_prefix<ClockRecord>(raw.bytes).value_or(ClockRecord{}).pair);
    } else if (raw.kind == RecordKind::name) {
      names.push_back(raw);
    }
    calls += raw.kind == RecordKind::call || raw.kind == RecordKind::api ? 1 : 0;
    operations += raw.kind == RecordKind::operation ? 1 : 0;
  });
  reserve_large(trace.timeline.calls, calls);
  reserve_large(trace.timeline.operations, operations);

  RecordDecoder decoder(trace, TraceClock(clock_pairs));
  for (const RawRecord& name : names) {
    decoder.decode<NameRecord>(name);
  }
  const auto decode = [&](const RawRecord& raw) {
    // The most frequent come first.
    if (!decoder.decode<CallRecord, OperationRecord, ApiRecord, NvtxRecord, GpuWaitRecord,
                        MarkerRecord, HostProbeRecord, OverheadRecord, ProcessRecord, NoticeRecord,
                        ThreadRecord, AffinityRecord, CanaryRecord, DeviceRecord, StreamRecord,
                        ContextRecord, GpuMemoryRecord, CuptiClientRecord>(raw)) {
      trace.unknown_records +=
          raw.kind == RecordKind::clock || raw.kind == RecordKind::name ? 0 : 1;
    }
  };
  const auto ignore_chunk = [](const ChunkHeader& /*chunk*/) {};
  const bool is_whole = walk_records(file, header, ignore_chunk, decode);
  trace.damaged |= !is_whole;
  decoder.finish();
}

}  // namespace cuperturb
