// Appends records to this process's trace file. Each injected library links its own copy.
//
// Every thread writes into its own shared mapping of the file, so appending takes no lock and a
// record outlives a killed process. Nothing here throws, prints or changes errno.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "cuperturb/trace_format.hpp"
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

void count_lost_records(std::uint64_t count) noexcept;

/// Stores `fixed`, then `tail` (cut to what a record can hold), and returns the stored record.
/// Returns null, and counts a loss, when there is no room. Unless it is pinned, the record may be
/// unmapped by this thread's next append.
void* append_bytes(format::RecordKind kind, const void* fixed, std::size_t fixed_bytes,
                   std::string_view tail) noexcept;

template <typename Record>
Record* append(const Record& record, std::string_view tail = {}) noexcept {
  return static_cast<Record*>(append_bytes(Record::kind, &record, sizeof record, tail));
}

void append_notice(format::NoticeCode code, std::string_view text) noexcept;

/// Adds a ClockRecord, so that ticks map well up to here even if the process is killed.
void append_clock_pair() noexcept;

/// The file offset of this thread's next record. While it stands still, nothing has been unmapped.
[[nodiscard]] std::uint64_t append_position() noexcept;

/// Keeps the record that this thread appended last writable, whatever it appends meanwhile.
class RecordPin {
 public:
  RecordPin() noexcept;
  ~RecordPin();
  RecordPin(const RecordPin&) = delete;
  RecordPin& operator=(const RecordPin&) = delete;

 private:
  Mapping chunk_;
  bool first_on_chunk_;
};

}  // namespace cuperturb::injection
