#include "analysis/read/native/record_walk.hpp"

#include <algorithm>

namespace cuperturb {
namespace {

bool all_zero(std::string_view bytes) {
  return bytes.find_first_not_of('\0') == std::string_view::npos;
}

bool walk_chunk(std::string_view records, std::uint32_t thread, const RecordVisitor& visitor) {
  while (const auto header = load_prefix<format::RecordHeader>(records)) {
    if (header->kind == format::RecordKind::end_of_chunk) {
      break;
    }
    const std::size_t size = header->words * format::word_bytes;
    if (size == 0 || size > records.size()) {
      return false;
    }
    visitor.on_record({header->kind, thread, records.substr(0, size)});
    records.remove_prefix(size);
  }
  return true;
}

}  // namespace

bool walk_records(std::string_view file, const format::FileHeader& header,
                  const RecordVisitor& visitor) {
  if (header.header_bytes < sizeof header || header.header_bytes > file.size()) {
    return false;
  }
  bool whole = file.size() >= header.file_bytes;
  std::size_t offset = header.header_bytes;
  while (offset < file.size()) {
    const std::string_view rest = file.substr(offset);
    const auto chunk = load_prefix<format::ChunkHeader>(rest);
    if (chunk && chunk->magic == format::chunk_magic && chunk->bytes >= sizeof *chunk) {
      const std::size_t size = std::min<std::size_t>(chunk->bytes, rest.size());
      visitor.on_chunk(*chunk);
      whole &= walk_chunk(rest.substr(sizeof *chunk, size - sizeof *chunk), chunk->thread, visitor);
      whole &= size == chunk->bytes;
      offset += size;
    } else {
      // Zeros are space that a thread had claimed but not yet used when the process ended.
      const std::size_t to_boundary = format::chunk_alignment - offset % format::chunk_alignment;
      whole &= all_zero(rest.substr(0, to_boundary));
      offset += to_boundary;
    }
  }
  return whole;
}

}  // namespace cuperturb
