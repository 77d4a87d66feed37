#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

Nanoseconds time_waiting_for_device(const DependencyGraph& graph, const Node& node) {
  const HostCall& call = *node.call;
  if (is_submit(call) || is_wait(call) || call.kind == CallKind::module_load ||
      call.has(format::call_query) || node.earlier_work_ended > call.end + thresholds.clock_slack) {
    return 0;
  }
  const Nanoseconds waited = graph.gpu_time_during(call);
  const bool mostly_waited = waited >= thresholds.shortest_wait && 2 * waited > call.duration();
  return call.kind == CallKind::release || mostly_waited ? waited : 0;
}

std::optional<Cost> cost_of_implicit_waits(const DependencyGraph& graph) {
  return price_each(graph, [&graph](const Node& node) {
    return Saving{.from_call = time_waiting_for_device(graph, node)};
  });
}

}  // namespace

constexpr CauseRule implicit_sync_rule{
    CauseKind::implicit_sync,
    cost_of_implicit_waits,
    {"A call that is no wait still waits for the whole device, so later work is not queued.",
     "Allocate before the loop and free after it, or use cudaMallocAsync and cudaFreeAsync."}};

}  // namespace cuperturb
