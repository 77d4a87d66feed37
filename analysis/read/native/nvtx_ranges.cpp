#include "analysis/read/native/nvtx_ranges.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace cuperturb {

std::vector<NamedSpan> pair_nvtx_events(const std::vector<NvtxEvent>& events,
                                        Nanoseconds last_moment) {
  using format::NvtxAction;
  std::vector<NamedSpan> ranges;
  // By domain, thread and id. Pushed ranges have no id, and started ones end on any thread.
  std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint64_t>, std::vector<std::size_t>> open;
  for (const NvtxEvent& event : events) {
    const bool nests = event.action == NvtxAction::push || event.action == NvtxAction::pop;
    const std::tuple key(event.domain, nests ? event.thread : 0, event.range);
    // A tool that is not listening may answer every start with zero, which identifies nothing.
    const bool has_id = event.range != 0;
    if (event.action == NvtxAction::mark) {
      ranges.push_back({event.time, event.time, event.thread, event.name});
    } else if (event.action == NvtxAction::push || (event.action == NvtxAction::start && has_id)) {
      open[key].push_back(ranges.size());
      ranges.push_back({event.time, std::max(event.time, last_moment), event.thread, event.name});
    } else if (event.action == NvtxAction::pop || event.action == NvtxAction::end) {
      const auto stack = open.find(key);
      if (stack == open.end()) {
        continue;
      }
      ranges[stack->second.back()].end = event.time;
      stack->second.pop_back();
      if (stack->second.empty()) {
        open.erase(stack);
      }
    }
  }
  return ranges;
}

}  // namespace cuperturb
