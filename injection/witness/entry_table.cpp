#include "injection/witness/entry_table.hpp"

#include <algorithm>

namespace cuperturb::witness {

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
