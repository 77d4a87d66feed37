#pragma once

#include <sys/mman.h>
#include <cstddef>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>

namespace cuperturb {

/// The first `limit` bytes of a file. Throws InputError with the system's reason.
std::string read_file(const std::filesystem::path& file,
                      std::size_t limit = std::numeric_limits<std::size_t>::max());

/// Reserves room in a vector or string, and asks for huge pages if it is large: faulting in small
/// ones takes longer than decoding what goes into them.
template <typename Buffer>
void reserve_large(Buffer& buffer, std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  buffer.reserve(count);
  void* begin = buffer.data();
  std::size_t bytes = count * sizeof(typename Buffer::value_type);
  if (std::align(huge_page, huge_page, begin, bytes) != nullptr) {
    madvise(begin, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
}

}  // namespace cuperturb
