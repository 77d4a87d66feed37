#include "analysis/model/timeline.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <numeric>
#include "analysis/model/symbols.hpp"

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
  // Template arguments name types, and those say nothing of what the kernel does.
  std::string name = kernel_name(std::string(symbol));
  name = boost::to_lower_copy(name.substr(0, name.find('<')));
  std::erase(name, '_');
  // Libraries, and the collectives that PyTorch, vLLM and others write themselves.
  constexpr std::array libraries{"nccl", "rccl", "msccl", "nvshmem", "rocshmem", "deepep::"};
  constexpr std::array collectives{"allreduce", "allgather",         "reducescatter",
                                   "alltoall",  "crossdevicereduce", "multimem"};
  return (std::ranges::any_of(libraries, [&name](auto each) { return name.starts_with(each); }) &&
          name.find("layout") == name.npos) ||
         std::ranges::any_of(collectives, [&name](auto each) {
           const std::size_t at = name.find(each);
           // Not the "all" of "small_reduce".
           return at != name.npos && !name.substr(0, at).ends_with("sm");
         });
}

bool is_profilers_own(const NamedSpan& overhead, const NameTable& names) {
  constexpr std::array drivers{"loading", "compiler", "jit", "command buffer full"};
  const std::string name = boost::to_lower_copy(names[overhead.name]);
  return std::ranges::none_of(drivers, [&name](auto each) { return name.find(each) != name.npos; });
}

}  // namespace cuperturb
