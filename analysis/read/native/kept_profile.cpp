#include "analysis/read/native/kept_profile.hpp"

#include <set>
#include <string_view>

namespace cuperturb {
namespace {

template <typename Fixed>
std::string bytes_of(const Fixed& fixed) {
  return {reinterpret_cast<const char*>(&fixed), sizeof fixed};
}

std::string padded(std::string bytes, std::size_t alignment) {
  bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
  return bytes;
}

template <typename Record>
std::string record_bytes(Record record, std::string_view tail = {}) {
  constexpr std::size_t longest_record = format::word_bytes * UINT16_MAX;
  const std::string rest =
      padded(std::string(tail.substr(0, longest_record - sizeof record)), format::word_bytes);
  record.header = {Record::kind,
                   static_cast<std::uint16_t>((sizeof record + rest.size()) / format::word_bytes)};
  return bytes_of(record) + rest;
}

/// A tick is a nanosecond.
std::uint64_t ticks_at(Nanoseconds time) {
  return static_cast<std::uint64_t>(time);
}

format::OperationRecord record_of(const Operation& work) {
  return {.header = {},
          .operation = work.kind,
          .direction = work.direction,
          .flags = static_cast<std::uint8_t>((work.pageable ? format::operation_pageable : 0) |
                                             (work.in_graph ? format::operation_in_graph : 0)),
          .device = work.device,
          .start = ticks_at(work.start),
          .end = ticks_at(work.end),
          .amount = work.amount,
          .stream = work.stream,
          .correlation = work.correlation,
          .name = work.name,
          .registers_per_thread = work.registers_per_thread,
          .shared_memory_kib = work.shared_memory_kib};
}

std::string records_of(const ProcessTrace& trace) {
  const Timeline& timeline = trace.timeline;
  std::string records;
  for (const Notice& notice : trace.notices) {
    records +=
        record_bytes(format::NoticeRecord{{}, notice.code, ticks_at(trace.opened)}, notice.text);
  }
  for (const Device& device : timeline.devices) {
    records += record_bytes(format::DeviceRecord{{},
                                                 device.id,
                                                 device.multiprocessors,
                                                 device.warps_per_multiprocessor,
                                                 device.blocks_per_multiprocessor,
                                                 device.registers_per_multiprocessor,
                                                 device.shared_bytes_per_multiprocessor,
                                                 device.copy_engines},
                            device.name);
  }
  for (const auto& [stream, kind] : timeline.stream_kinds) {
    records += record_bytes(format::StreamRecord{{}, stream, kind, timeline.priority_of(stream)});
  }
  std::set<NameId> named{0};
  for (const Operation& work : timeline.operations) {
    if (named.insert(work.name).second) {
      records += record_bytes(format::NameRecord{{}, format::NameSpace::kernel, work.name, 0},
                              timeline.names[work.name]);
    }
    records += record_bytes(record_of(work));
  }
  return records;
}

}  // namespace

std::string kept_profile_bytes(const ProcessTrace& trace) {
  const auto pair_at = [](Nanoseconds time) {
    return format::ClockPair{ticks_at(time), ticks_at(time)};
  };
  const std::string records = records_of(trace);
  const format::ChunkHeader chunk{format::chunk_magic, trace.pid,
                                  sizeof(format::ChunkHeader) + records.size(),
                                  pair_at(trace.opened)};
  const format::FileHeader header{.magic = format::file_magic,
                                  .major = format::major_version,
                                  .minor = format::minor_version,
                                  .source = trace.source,
                                  .reserved = 0,
                                  .pid = trace.pid,
                                  .parent_pid = trace.parent_pid,
                                  .header_bytes = format::chunk_alignment,
                                  .file_bytes = format::chunk_alignment + chunk.bytes,
                                  .opened = pair_at(trace.opened),
                                  .closed = pair_at(trace.closed.value()),
                                  .lost_records = trace.lost_records};
  return padded(bytes_of(header), format::chunk_alignment) + bytes_of(chunk) + records;
}

}  // namespace cuperturb
