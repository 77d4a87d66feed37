#include "injection/witness/entry_table.hpp"

#include <algorithm>

namespace cuperturb::witness {
namespace {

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

constexpr std::array<Entry, entry_count> entries = make_entries();

}  // namespace

const Entry& entry_of(EntryId id) {
  return entries[static_cast<std::size_t>(id)];
}

const Entry* find_entry(std::string_view symbol) {
  const auto* const found = std::find_if(
      entries.begin(), entries.end(), [&](const Entry& entry) { return entry.symbol == symbol; });
  return found == entries.end() ? nullptr : found;
}

const Entry* find_entry(std::string_view base_name, int version, bool per_thread) {
  const auto rank = [](const Entry& entry) {
    return std::tuple(entry.since_version, entry.per_thread);
  };
  const Entry* best = nullptr;
  for (const Entry& entry : entries) {
    const bool fits = entry.base_name == base_name && entry.since_version <= version &&
                      (per_thread || !entry.per_thread);
    if (fits && (best == nullptr || rank(entry) > rank(*best))) {
      best = &entry;
    }
  }
  return best;
}

}  // namespace cuperturb::witness
