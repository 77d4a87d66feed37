// Appends records to this process's trace file. Each injected library links its own copy.
//
// Every thread writes into its own shared mapping of the file, so appending takes no lock and a
// record outlives a killed process. Nothing here throws, prints or changes errno.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

#include "cuperturb/trace_format.hpp"
#include "injection/common/trace_cursor.hpp"
#include "injection/common/trace_file.hpp"

namespace cuperturb::injection {

using TickSource = std::uint64_t (*)() noexcept;

[[nodiscard]] std::uint64_t monotonic_ns() noexcept;

/// Creates the trace file and writes its ProcessRecord. If that fails, appends do nothing.
/// A forked child never writes to its parent's file: it has none until it calls this itself.
bool open_trace(format::Source source, TickSource ticks) noexcept;

/// False in a forked or vforked child that has not opened a trace of its own.
[[nodiscard]] bool owns_trace() noexcept;

/// Marks the trace as complete. Later appends are still stored.
void close_trace() noexcept;

/// For the status that the process is about to exit with.
void note_exit_status(int status) noexcept;

/// For a child that this process has waited for. It may be called in a signal handler.
void note_child_exit(std::uint32_t child, int wait_status) noexcept;

void count_lost_records(std::uint64_t count) noexcept;

/// Stores `record`, then `tail` (cut to what a record can hold), and returns the stored record.
/// Returns null, and counts a loss, when there is no room. Unless it is pinned, the record may be
/// unmapped by this thread's next append.
template <typename Record>
inline Record* append(const Record& record, std::string_view tail = {}) noexcept {
  constexpr std::size_t max_record_bytes =
      std::numeric_limits<decltype(format::RecordHeader::words)>::max() * format::word_bytes;
  tail = {tail.data(), std::min(tail.size(), max_record_bytes - sizeof record)};
  const std::size_t bytes = round_up(sizeof record + tail.size(), format::word_bytes);
  std::byte* const place = writer_detail::reserve(bytes);
  if (place == nullptr) {
    return nullptr;
  }
  if (!tail.empty()) {
    std::memcpy(place + sizeof record, tail.data(), tail.size());
  }
  return writer_detail::publish(place, record, bytes);
}

/// Whether this thread's chunk has room for one more such record.
template <typename Record>
[[nodiscard]] bool has_room_for() noexcept {
  return writer_detail::has_room(writer_detail::live_header(), sizeof(Record));
}

/// Only after has_room_for(). `fill` gets the zeroed record in the trace itself, which saves a
/// copy.
template <typename Record, typename Fill>
Record& append_in_place(Fill fill) noexcept {
  static_assert(sizeof(Record) % format::word_bytes == 0);
  auto& stored = *reinterpret_cast<Record*>(writer_detail::take_room(sizeof(Record)));
  fill(stored);
  writer_detail::write_header(stored, sizeof stored);
  return stored;
}

void append_notice(format::NoticeCode code, std::string_view text) noexcept;

/// Adds a ClockRecord, so that ticks map well up to here even if the process is killed.
void append_clock_pair() noexcept;

/// The file offset of this thread's next record. While it stands still, nothing has been unmapped.
[[nodiscard]] inline std::uint64_t append_position() noexcept {
  return writer_detail::cursor.chunk.file_offset + writer_detail::cursor.used_bytes;
}

/// Keeps the record that this thread appended last writable, whatever it appends meanwhile.
class RecordPin {
 public:
  RecordPin() noexcept
      : chunk_(writer_detail::cursor.chunk), first_on_chunk_(writer_detail::cursor.pins++ == 0) {}
  ~RecordPin() {
    using writer_detail::cursor;
    if (chunk_.begin == cursor.chunk.begin) [[likely]] {
      cursor.pins -= cursor.pins == 0 ? 0 : 1;
    } else if (first_on_chunk_) {
      chunk_.unmap();
    }
  }
  RecordPin(const RecordPin&) = delete;
  RecordPin& operator=(const RecordPin&) = delete;

 private:
  Mapping chunk_;
  bool first_on_chunk_;
};

}  // namespace cuperturb::injection
