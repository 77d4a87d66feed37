// entry_points.def as data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "injection/witness/call_layout.hpp"

namespace cuperturb::witness {

/// The newest CUDA version whose functions the table is known to describe.
inline constexpr int newest_known_version = 13000;

enum class EntryId : std::uint16_t {
#define WATCH(symbol, ...) id_##symbol,  // NOLINT(readability-identifier-naming)
#include "injection/witness/entry_points.def"
  count
};

inline constexpr auto entry_count = static_cast<std::size_t>(EntryId::count);

struct Entry {
  std::string_view symbol;     ///< As exported, such as "cuMemcpyHtoD_v2_ptds". Ends in a zero.
  std::string_view base_name;  ///< As cuGetProcAddress takes it, such as "cuMemcpyHtoD".
  int since_version;
  bool per_thread;
  std::uint16_t index;
  CallLayout layout;
};

[[nodiscard]] const Entry& entry_of(EntryId id);

/// Null if that function is not watched.
[[nodiscard]] const Entry* find_entry(std::string_view symbol);

/// The function that the driver returns for such a request; null if it is not watched.
[[nodiscard]] const Entry* find_entry(std::string_view base_name, int version, bool per_thread);

}  // namespace cuperturb::witness
