#include "analysis/model/timeline.hpp"

namespace cuperturb {

NameId NameTable::intern(std::string_view name) {
  const auto [entry, added] = ids_.try_emplace(std::string(name), static_cast<NameId>(ids_.size()));
  if (added) {
    names_.push_back(entry->first);
  }
  return entry->second;
}

}  // namespace cuperturb
