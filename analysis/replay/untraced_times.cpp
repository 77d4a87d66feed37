#include "analysis/replay/untraced_times.hpp"

#include <algorithm>
#include <map>

#include "analysis/model/thresholds.hpp"

namespace cuperturb {

Nanoseconds untraced_length(const Operation& work, const Timeline& profile) {
  if (!profile.is_serial || work.kind != OperationKind::kernel) {
    return work.duration();
  }
  // The addition varies with the GPU, and must not swallow a whole kernel.
  return std::max(work.duration() - thresholds.serial_addition, work.duration() / 4);
}

std::vector<Window> untraced_times(Operations work, const Timeline& profile) {
  std::vector<Window> times;
  std::multimap<Nanoseconds, Nanoseconds> running;  // from the recorded end to the new one
  Nanoseconds last_end = work.empty() ? 0 : work.front()->start;
  Nanoseconds last_new_end = 0;
  const Operation* previous = nullptr;
  for (const Operation* node : work) {
    for (auto first = running.begin(); first != running.end() && first->first <= node->start;
         first = running.erase(first)) {
      last_end = first->first;
      last_new_end = std::max(last_new_end, first->second);
    }
    // No trace tells whether the addition lies in a node or before it. This keeps the durations.
    const Nanoseconds gap =
        node->start - last_end - (node->in_graph ? thresholds.node_addition : 0);
    Nanoseconds start =
        last_new_end + std::clamp<Nanoseconds>(gap, 0, thresholds.plain_handover_latency);
    if (previous != nullptr && previous->stream == node->stream && previous->end > node->start) {
      start = std::max(start, times.back().begin + node->start - previous->start);
    }
    times.push_back({start, start + untraced_length(*node, profile)});
    running.emplace(node->end, times.back().end);
    previous = node;
  }
  return times;
}

}  // namespace cuperturb
