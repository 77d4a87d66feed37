// The part of the trace writer that runs for every record. It is inline so that it takes the
// including library's model of thread-local storage, which in the witness needs no call.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstring>

#include "cuperturb/trace_format.hpp"
#include "injection/common/trace_file.hpp"

namespace cuperturb::injection::writer_detail {

/// Where one thread writes.
struct Cursor {
  const format::FileHeader* file = nullptr;  ///< After a fork, this tells that `chunk` is not ours.
  Mapping chunk;
  std::size_t used_bytes = 0;
  unsigned pins = 0;
  unsigned appends_until_retry = 0;
  bool changing_chunk = false;  ///< A signal handler may append meanwhile.
};

inline constinit thread_local Cursor cursor;

/// Points into a page that reads as zeros in a child, even one made without the fork handlers.
inline constinit std::atomic<format::FileHeader**> header_slot{nullptr};

inline format::FileHeader* live_header() noexcept {
  format::FileHeader** const slot = header_slot.load(std::memory_order_acquire);
  return slot == nullptr ? nullptr : std::atomic_ref(*slot).load(std::memory_order_acquire);
}

/// Starts a new chunk, or counts a lost record.
[[gnu::cold]] bool make_room(const format::FileHeader* file, std::size_t record_bytes) noexcept;

inline bool has_room(const format::FileHeader* file, std::size_t bytes) noexcept {
  return cursor.file == file && cursor.used_bytes + bytes <= cursor.chunk.bytes;
}

inline std::byte* take_room(std::size_t bytes) noexcept {
  std::byte* const record = cursor.chunk.begin + cursor.used_bytes;
  cursor.used_bytes += bytes;
  // A driver's first atomic instruction would otherwise wait for the record's cache miss.
  constexpr std::size_t prefetch_distance = 256;
  __builtin_prefetch(record + prefetch_distance, 1);
  return record;
}

/// Zeroed space for one record, or null.
inline std::byte* reserve(std::size_t bytes) noexcept {
  const format::FileHeader* const file = live_header();
  const bool fits = file != nullptr && (has_room(file, bytes) || make_room(file, bytes));
  return fits ? take_room(bytes) : nullptr;
}

/// The kind comes last, since it tells readers that the record is whole.
template <typename Record>
void write_header(Record& stored, std::size_t bytes) noexcept {
  stored.header.words = static_cast<std::uint16_t>(bytes / format::word_bytes);
  std::atomic_ref(stored.header.kind).store(Record::kind, std::memory_order_release);
}

template <typename Record>
Record* publish(std::byte* place, const Record& record, std::size_t bytes) noexcept {
  constexpr std::size_t skipped = sizeof(format::RecordHeader);
  std::memcpy(place + skipped, reinterpret_cast<const std::byte*>(&record) + skipped,
              sizeof record - skipped);
  auto* const stored = reinterpret_cast<Record*>(place);
  write_header(*stored, bytes);
  return stored;
}

}  // namespace cuperturb::injection::writer_detail
