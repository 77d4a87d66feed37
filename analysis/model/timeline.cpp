#include "analysis/model/timeline.hpp"

#include <algorithm>
#include <numeric>

namespace cuperturb {

NameId NameTable::intern(std::string_view name) {
  const auto [entry, added] = ids_.try_emplace(std::string(name), static_cast<NameId>(ids_.size()));
  if (added) {
    names_.push_back(entry->first);
  }
  return entry->second;
}

Nanoseconds Timeline::end(Nanoseconds earliest) const {
  const auto later = [](Nanoseconds time, const auto& span) { return std::max(time, span.end); };
  return std::accumulate(calls.begin(), calls.end(),
                         std::accumulate(operations.begin(), operations.end(), earliest, later),
                         later);
}

bool is_communication(std::string_view symbol) {
  // ncclDevKernel_AllReduce..., ncclKernel_..., ncclSymkDevKernel_...; mangled or not.
  if (constexpr std::string_view of_a_template = "void "; symbol.starts_with(of_a_template)) {
    symbol.remove_prefix(of_a_template.size());
  }
  const std::size_t name = symbol.starts_with("_Z") ? symbol.find_first_not_of("0123456789", 2) : 0;
  return name != std::string_view::npos && symbol.substr(name).starts_with("nccl");
}

}  // namespace cuperturb
