// What the readers refuse to go beyond. docs/traces.md lists these beside the sizes of real traces.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cuperturb {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

struct ImportLimits {
  /// Arrays and objects within one another.
  std::size_t nesting = 256;
  /// One JSON event, all that stands around the events, or one value of a database.
  std::size_t record_bytes = 64 * mebibyte;
  std::uint64_t decompressed_bytes = 65536 * std::uint64_t{mebibyte};
  /// Decompressed bytes for each compressed one, once there are more than `record_bytes`.
  std::uint64_t expansion = 250;
  /// A database that is compressed or comes through a pipe has to be held in memory.
  std::size_t database_bytes_in_memory = 2000 * mebibyte;
};

}  // namespace cuperturb
