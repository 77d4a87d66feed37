#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

bool may_wait_for_a_full_queue(const DependencyGraph& graph, const Node& node) {
  const std::ptrdiff_t far_back =
      &node - graph.nodes().data() - static_cast<std::ptrdiff_t>(thresholds.unhindered_submits);
  return far_back >= 0 && graph.nodes()[far_back].done > node.call->begin;
}

bool is_repeated_launch(const Node& node) {
  return node.work && node.submit->is_launch() && !node.submit->first_use;
}

std::optional<Cost> cost_of_a_slow_host(const DependencyGraph& graph) {
  const std::vector<Node>& nodes = graph.nodes();
  if (std::count_if(nodes.begin(), nodes.end(), is_repeated_launch) <
      static_cast<std::ptrdiff_t>(thresholds.launches_for_a_pace)) {
    return std::nullopt;
  }
  return price_each(graph,
                    [&graph](const Node& node) { return saving_from_the_host(graph, node); });
}

}  // namespace

Saving saving_from_the_host(const DependencyGraph& graph, const Node& node) {
  const HostCall& call = *node.call;
  if (!is_repeated_launch(node) && call.kind != CallKind::event_record &&
      call.kind != CallKind::stream_wait_event) {
    return Saving{};
  }
  const NodeIndex& previous = node.previous_on_thread;
  // What a call spends after its work has started is a wait for that work.
  const Nanoseconds submitting = (node.work ? node.work->issued : call.end) - call.begin;
  return Saving{.from_gap = previous ? call.begin - graph.nodes()[*previous].call->end : 0,
                .from_call = may_wait_for_a_full_queue(graph, node) ? 0 : submitting};
}

constexpr CauseRule host_bound_rule{
    CauseKind::host_bound,
    cost_of_a_slow_host,
    {"The host submits work more slowly than the GPU finishes it.",
     "Launch fewer, longer kernels, replay them as a CUDA graph, or move the host's own work out "
     "from between the launches."}};

}  // namespace cuperturb
