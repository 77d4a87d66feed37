// Streams that share a work queue are served in order. So work stands behind another stream's work
// that is still waiting for its own predecessor, and starts the moment that one does.
#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<Cost> cost_of_shared_queues(const DependencyGraph& graph) {
  const std::vector<bool> explained = held_by_default_stream(graph);
  std::set<std::pair<Nanoseconds, std::uint32_t>> blockers;  // start and stream
  const auto follows_a_blocker = [&blockers](const Work& work) {
    // One that started before this work was ready cannot have held it.
    const Nanoseconds earliest =
        std::max(work.start - thresholds.same_wave, work.ready + work.delay() / 2);
    for (auto each = blockers.lower_bound({earliest, 0});
         each != blockers.end() && each->first <= work.start + thresholds.clock_slack; ++each) {
      if (each->second != work.first->stream) {
        return true;
      }
    }
    return false;
  };
  return price_each(graph, [&](const Node& node) {
    if (!node.work) {
      return Saving{};
    }
    const Work& work = *node.work;
    const bool queued = work.is_kernel() && work.delay() > thresholds.same_wave &&
                        !explained[&node - graph.nodes().data()] && !graph.found_gpu_full(work) &&
                        follows_a_blocker(work);
    if (node.free_at > work.issued) {
      blockers.emplace(work.start, work.first->stream);
    }
    return Saving{.from_delay = queued ? work.delay() : 0};
  });
}

}  // namespace

constexpr CauseRule queue_limit_rule{
    CauseKind::queue_limit,
    cost_of_shared_queues,
    {"There are more busy streams than work queues, so they start in waves.",
     "Raise CUDA_DEVICE_MAX_CONNECTIONS (8 by default, at most 32), use fewer streams, or submit "
     "one kernel to each stream before the next to any."}};

}  // namespace cuperturb
