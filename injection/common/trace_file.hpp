// The trace file as a source of mapped chunks. Everything here makes system calls.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstddef>
#include <cstdint>

#include <string_view>
#include "cuperturb/trace_format.hpp"

namespace cuperturb::injection {

/// Records that would take a trace beyond this are counted as lost.
inline constexpr std::uint64_t max_trace_bytes = std::uint64_t{4} << 30U;

/// The largest chunk. Where the file system has huge pages, it is faulted in at one stroke.
inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

[[nodiscard]] std::size_t page_bytes() noexcept;

constexpr std::uint64_t round_up(std::uint64_t bytes, std::uint64_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

struct Mapping {
  std::byte* begin = nullptr;
  std::size_t bytes = 0;
  std::uint64_t file_offset = 0;

  void unmap() const noexcept;
};

/// Keeps no descriptor: programs close descriptors that they do not know, and reuse the numbers.
class TraceFile {
 public:
  /// Starts a new file and returns its mapped header, of which only the sizes are set, or null.
  format::FileHeader* create(format::Source source) noexcept;

  /// Extends the file by whole pages. Writing to the result neither faults nor finds the disk
  /// full. It is empty on failure. Threads may call this at the same time.
  Mapping map_more(std::size_t bytes) noexcept;

  /// Adds `text` to another file of the trace's folder, in one piece.
  void append_beside(const char* name, std::string_view text) const noexcept;

 private:
  bool choose_folder() noexcept;
  int create_unique(format::Source source) noexcept;
  [[nodiscard]] int reopen() const noexcept;
  [[nodiscard]] bool is_open_as(int descriptor) const noexcept;
  Mapping claim(int descriptor, std::size_t bytes) noexcept;

  std::array<char, PATH_MAX> folder_{};
  std::array<char, PATH_MAX> path_{};
  ino_t inode_ = 0;
  format::FileHeader* header_ = nullptr;
  std::atomic<std::uint64_t> claimed_bytes_{0};
};

}  // namespace cuperturb::injection
