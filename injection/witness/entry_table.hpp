// entry_points.def as data.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "injection/witness/call_layout.hpp"

namespace cuperturb::witness {

/// The newest CUDA version whose functions the table is known to describe.
inline constexpr int newest_known_version = 13020;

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

constexpr Entry make_entry(EntryId id, std::string_view symbol, int since, CallLayout layout) {
  return {.symbol = symbol,
          .base_name = symbol.substr(0, symbol.find('_')),
          .since_version = since,
          .per_thread = symbol.ends_with("_ptsz") || symbol.ends_with("_ptds"),
          .index = static_cast<std::uint16_t>(id),
          .layout = layout};
}

constexpr std::array<Entry, entry_count> make_entries() {
  using namespace layouts;
  return {
#define WATCH(symbol, since, ...) make_entry(EntryId::id_##symbol, #symbol, since, __VA_ARGS__),
#include "injection/witness/entry_points.def"
  };
}

inline constexpr std::array<Entry, entry_count> entries = make_entries();

[[nodiscard]] constexpr const Entry& entry_of(EntryId id) {
  return entries[static_cast<std::size_t>(id)];
}

/// Null if that function is not watched.
[[nodiscard]] const Entry* find_entry(std::string_view symbol);

/// The function that the driver returns for such a request; null if it is not watched.
[[nodiscard]] const Entry* find_entry(std::string_view base_name, int version, bool per_thread);

}  // namespace cuperturb::witness
