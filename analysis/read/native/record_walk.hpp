// Walks the chunks and records of a native trace without interpreting them.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string_view>

#include "cuperturb/trace_format.hpp"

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

struct RecordVisitor {
  std::function<void(const format::ChunkHeader&)> on_chunk;
  std::function<void(const RawRecord&)> on_record;
};

/// Returns false if part of the file had to be skipped.
bool walk_records(std::string_view file, const format::FileHeader& header,
                  const RecordVisitor& visitor);

}  // namespace cuperturb
