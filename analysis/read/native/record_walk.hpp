// Walks the chunks and records of a native trace.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "analysis/model/process_trace.hpp"

namespace cuperturb {

/// Copies, because a damaged file promises no alignment.
template <typename Fixed>
std::optional<Fixed> load_prefix(std::string_view bytes) {
  if (bytes.size() < sizeof(Fixed)) {
    return std::nullopt;
  }
  Fixed fixed;
  std::memcpy(&fixed, bytes.data(), sizeof fixed);
  return fixed;
}

struct RawRecord {
  format::RecordKind kind;
  std::uint32_t thread;
  std::string_view bytes;  ///< With its header.
};

/// Returns false if a record does not fit.
template <typename OnRecord>
bool walk_chunk(std::string_view records, std::uint32_t thread, OnRecord& on_record) {
  while (const auto header = load_prefix<format::RecordHeader>(records)) {
    if (header->kind == format::RecordKind::end_of_chunk) {
      break;
    }
    const std::size_t size = header->words * format::word_bytes;
    if (size == 0 || size > records.size()) {
      return false;
    }
    on_record(RawRecord{header->kind, thread, records.substr(0, size)});
    records.remove_prefix(size);
  }
  return true;
}

/// Returns false if part of the file had to be skipped.
template <typename OnChunk, typename OnRecord>
bool walk_records(std::string_view file, const format::FileHeader& header, OnChunk on_chunk,
                  OnRecord on_record) {
  if (header.header_bytes < sizeof header || header.header_bytes > file.size()) {
    return false;
  }
  bool whole = file.size() >= header.file_bytes;
  for (std::size_t offset = header.header_bytes; offset < file.size();) {
    const std::string_view rest = file.substr(offset);
    const auto chunk = load_prefix<format::ChunkHeader>(rest);
    if (chunk && chunk->magic == format::chunk_magic && chunk->bytes >= sizeof *chunk) {
      const std::string_view bytes = rest.substr(0, chunk->bytes);
      on_chunk(*chunk);
      whole &= walk_chunk(bytes.substr(sizeof *chunk), chunk->thread, on_record);
      whole &= bytes.size() == chunk->bytes;
      offset += bytes.size();
    } else {
      // Zeros are space that a thread had claimed but not yet used when the process ended.
      const std::size_t to_boundary = format::chunk_alignment - offset % format::chunk_alignment;
      whole &= rest.substr(0, to_boundary).find_first_not_of('\0') == std::string_view::npos;
      offset += to_boundary;
    }
  }
  return whole;
}

/// Adds all that the records say to `trace`, whose opening and closing are known already.
void decode_records(std::string_view file, const format::FileHeader& header, ProcessTrace& trace);

}  // namespace cuperturb
