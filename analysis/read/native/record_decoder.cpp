#include "analysis/read/native/record_decoder.hpp"

#include <algorithm>
#include <utility>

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
  const auto is_earlier = [time](const Item& a, const Item& b) { return a.*time < b.*time; };
  if (!std::is_sorted(items.begin(), items.end(), is_earlier)) {
    std::stable_sort(items.begin(), items.end(), is_earlier);
  }
}

}  // namespace

template <typename Record>
void RecordDecoder::decode_as(const RawRecord& raw) {
  if (const auto record = load_prefix<Record>(raw.bytes)) {
    thread_ = raw.thread;
    add(*record, raw.bytes.substr(sizeof(Record)));
  } else {
    trace_.damaged = true;
  }
}

RecordDecoder::RecordDecoder(ProcessTrace& trace, const TraceClock& clock,
                             std::span<const RawRecord> names)
    : trace_(trace), clock_(clock) {
  for (const RawRecord& raw : names) {
    decode_as<format::NameRecord>(raw);
  }
}

void RecordDecoder::decode(const RawRecord& raw) {
  using Kind = format::RecordKind;
  switch (raw.kind) {
    case Kind::end_of_chunk:
    case Kind::name:
    case Kind::clock:
      return;
    case Kind::process:
      return decode_as<format::ProcessRecord>(raw);
    case Kind::notice:
      return decode_as<format::NoticeRecord>(raw);
    case Kind::call:
      return decode_as<format::CallRecord>(raw);
    case Kind::thread:
      return decode_as<format::ThreadRecord>(raw);
    case Kind::affinity:
      return decode_as<format::AffinityRecord>(raw);
    case Kind::canary:
      return decode_as<format::CanaryRecord>(raw);
    case Kind::host_probe:
      return decode_as<format::HostProbeRecord>(raw);
    case Kind::nvtx:
      return decode_as<format::NvtxRecord>(raw);
    case Kind::operation:
      return decode_as<format::OperationRecord>(raw);
    case Kind::api:
      return decode_as<format::ApiRecord>(raw);
    case Kind::gpu_wait:
      return decode_as<format::GpuWaitRecord>(raw);
    case Kind::marker:
      return decode_as<format::MarkerRecord>(raw);
    case Kind::overhead:
      return decode_as<format::OverheadRecord>(raw);
    case Kind::device:
      return decode_as<format::DeviceRecord>(raw);
    case Kind::stream:
      return decode_as<format::StreamRecord>(raw);
  }
  ++trace_.unknown_records;
}

void RecordDecoder::finish() {
  Timeline& timeline = trace_.timeline;
  Nanoseconds last_moment = trace_.closed.value_or(trace_.opened);
  for (const Operation& operation : timeline.operations) {
    last_moment = std::max(last_moment, operation.end);
  }
  if (!nvtx_events_.empty()) {
    sort_by(nvtx_events_, &NvtxEvent::time);
    last_moment = std::max(last_moment, nvtx_events_.back().time);
    for (const HostCall& call : timeline.calls) {
      last_moment = std::max(last_moment, call.end);
    }
    timeline.ranges = pair_nvtx_events(nvtx_events_, last_moment);
  }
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
  sort_by(trace_.threads, &ThreadStart::time);
  sort_by(trace_.affinity_changes, &AffinityChange::time);
}

NameId RecordDecoder::name_at(format::NameSpace space, std::uint64_t key,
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

void RecordDecoder::add(const format::NameRecord& record, std::string_view tail) {
  names_[{record.space, record.key}][record.time] = trace_.timeline.names.intern(up_to_zero(tail));
}

void RecordDecoder::add(const format::ProcessRecord& record, std::string_view tail) {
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

void RecordDecoder::add(const format::NoticeRecord& record, std::string_view tail) {
  trace_.notices.push_back({record.code, std::string(up_to_zero(tail))});
}

void RecordDecoder::add(const format::CallRecord& record, std::string_view /*tail*/) {
  const Nanoseconds begin = clock_(record.begin);
  const bool returned = record.end != 0;
  trace_.timeline.calls.push_back({
      .begin = begin,
      .end = returned ? std::max(begin, clock_(record.end)) : begin,
      .stream = record.stream,
      .subject = record.subject,
      .amount = record.amount,
      .thread = thread_,
      .api = name_at(format::NameSpace::api, record.api, record.begin),
      .kernel = record.call == CallKind::kernel_launch
                    ? name_at(format::NameSpace::kernel, record.subject,
                              std::max(record.begin, record.end))
                    : 0,
      .kind = record.call,
      .flags = record.flags,
      .returned = returned,
  });
}

void RecordDecoder::add(const format::ThreadRecord& record, std::string_view tail) {
  auto [allowed, module] = split_mask_and_text(tail, record.mask_bytes);
  trace_.threads.push_back({clock_(record.time), thread_, record.creator, std::move(module),
                            record.routine_offset, std::move(allowed)});
}

void RecordDecoder::add(const format::AffinityRecord& record, std::string_view tail) {
  auto [allowed, setter] = split_mask_and_text(tail, record.mask_bytes);
  trace_.affinity_changes.push_back(
      {clock_(record.time), record.target, std::move(setter), std::move(allowed)});
}

void RecordDecoder::add(const format::CanaryRecord& record, std::string_view /*tail*/) {
  trace_.canary_probes.push_back(
      {record.pattern, record.outcome, record.launch_blocked != 0, clock_(record.time)});
}

void RecordDecoder::add(const format::HostProbeRecord& record, std::string_view /*tail*/) {
  const Nanoseconds time = clock_(record.begin);
  trace_.timeline.host_probes.push_back(
      {time, clock_(record.end) - time, static_cast<Nanoseconds>(record.cpu_wait_ns), thread_});
}

void RecordDecoder::add(const format::NvtxRecord& record, std::string_view tail) {
  const NameId name = record.string != 0
                          ? name_at(format::NameSpace::nvtx_string, record.string, record.time)
                          : trace_.timeline.names.intern(up_to_zero(tail));
  nvtx_events_.push_back(
      {clock_(record.time), record.domain, record.range, thread_, name, record.action});
}

void RecordDecoder::add(const format::OperationRecord& record, std::string_view /*tail*/) {
  if (record.start == 0 || record.end < record.start) {
    ++trace_.timeline.untimed_operations;
    return;
  }
  const Nanoseconds start = clock_(record.start);
  trace_.timeline.operations.push_back({
      .start = start,
      .end = std::max(start, clock_(record.end)),
      .amount = record.amount,
      .stream = record.stream,
      .correlation = record.correlation,
      .name = name_at(format::NameSpace::kernel, record.name, record.start),
      .registers_per_thread = record.registers_per_thread,
      .shared_memory_kib = record.shared_memory_kib,
      .device = record.device,
      .kind = record.operation,
      .direction = record.direction,
      .pageable = (record.flags & format::operation_pageable) != 0,
      .in_graph = (record.flags & format::operation_in_graph) != 0,
  });
  Operation& added = trace_.timeline.operations.back();
  added.communicates = is_communication(trace_.timeline.names[added.name]);
}

void RecordDecoder::add(const format::ApiRecord& record, std::string_view /*tail*/) {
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

void RecordDecoder::add(const format::GpuWaitRecord& record, std::string_view /*tail*/) {
  const Window span = clock_.window(record.begin, record.end);
  trace_.timeline.waits.push_back({
      .begin = span.begin,
      .end = span.end,
      .stream = record.stream,
      .correlation = record.correlation,
      .kind = record.call,
  });
}

void RecordDecoder::add(const format::MarkerRecord& record, std::string_view tail) {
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

void RecordDecoder::add(const format::OverheadRecord& record, std::string_view tail) {
  const Window span = clock_.window(record.begin, record.end);
  trace_.timeline.overheads.push_back(
      {span.begin, span.end, record.thread, trace_.timeline.names.intern(up_to_zero(tail))});
}

void RecordDecoder::add(const format::DeviceRecord& record, std::string_view tail) {
  trace_.timeline.devices.push_back({record.device, std::string(up_to_zero(tail)),
                                     record.multiprocessors, record.warps_per_multiprocessor,
                                     record.blocks_per_multiprocessor,
                                     record.registers_per_multiprocessor,
                                     record.shared_bytes_per_multiprocessor, record.copy_engines});
}

void RecordDecoder::add(const format::StreamRecord& record, std::string_view /*tail*/) {
  trace_.timeline.stream_kinds[record.stream] = record.stream_kind;
}

}  // namespace cuperturb
