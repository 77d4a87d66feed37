// Writes the trace format byte by byte, apart from the injected libraries' own writer.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cuperturb/trace_format.hpp"

namespace cuperturb::testing {

class TraceBytes {
 public:
  /// A tick is half a nanosecond: tick 1000 + 2n is 5000 + n ns.
  format::FileHeader header{.magic = format::file_magic,
                            .major = format::major_version,
                            .minor = format::minor_version,
                            .source = format::Source::witness,
                            .reserved = 0,
                            .pid = 7,
                            .parent_pid = 1,
                            .header_bytes = format::chunk_alignment,
                            .file_bytes = 0,
                            .opened = {1000, 5000},
                            .closed = {21000, 15000},
                            .lost_records = 0};

  void begin_chunk(std::uint32_t thread) {
    fill_chunk(chunks_);
    chunks_ += bytes_of(
        format::ChunkHeader{format::chunk_magic, thread, format::chunk_alignment, header.opened});
  }

  /// Returns the offset in the file at which the record ends.
  template <typename Record>
  std::size_t add(Record record, std::string_view tail = {},
                  format::RecordKind kind = Record::kind) {
    const std::size_t words =
        (sizeof record + tail.size() + format::word_bytes - 1) / format::word_bytes;
    record.header = {kind, static_cast<std::uint16_t>(words)};
    std::string bytes = bytes_of(record).append(tail);
    bytes.resize(words * format::word_bytes);
    chunks_ += bytes;
    return format::chunk_alignment + chunks_.size();
  }

  [[nodiscard]] std::string file() const {
    std::string chunks = chunks_;
    fill_chunk(chunks);
    format::FileHeader whole = header;
    whole.file_bytes = format::chunk_alignment + chunks.size();
    std::string bytes = bytes_of(whole);
    fill_chunk(bytes);
    return bytes + chunks;
  }

 private:
  template <typename Fixed>
  static std::string bytes_of(const Fixed& fixed) {
    return {reinterpret_cast<const char*>(&fixed), sizeof fixed};
  }

  static void fill_chunk(std::string& bytes) {
    bytes.append(-bytes.size() % format::chunk_alignment, '\0');
  }

  std::string chunks_;
};

}  // namespace cuperturb::testing
