#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

std::optional<Cost> cost_of_blocked_launches(const DependencyGraph& graph) {
  LaunchReturns returns;
  for (const Node& node : graph.nodes()) {
    if (node.is_kernel()) {
      returns.add(*node.call, *node.work->first);
    }
  }
  if (returns.blocking() != Blocking::yes) {
    return std::nullopt;
  }
  return price_each(graph, [](const Node& node) {
    const bool blocked = node.is_kernel() && outlasts(*node.call, *node.work->first);
    return Saving{.from_call = blocked ? node.call->end - node.work->issued : 0};
  });
}

}  // namespace

constexpr CauseRule launch_blocking_rule{
    CauseKind::launch_blocking,
    cost_of_blocked_launches,
    {"Launches return only after their kernels have ended, so the next is never queued.",
     "Unset CUDA_LAUNCH_BLOCKING, in the environment and in the program."}};

}  // namespace cuperturb
