#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

bool is_kernel_launch(const Node& node) {
  return node.work && node.work->is_kernel();
}

std::optional<Cost> cost_of_blocked_launches(const DependencyGraph& graph) {
  LaunchReturns returns;
  for (const Node& node : graph.nodes()) {
    if (is_kernel_launch(node)) {
      returns.add(*node.call, *node.work->first);
    }
  }
  if (returns.blocking() != Blocking::yes) {
    return std::nullopt;
  }
  return price_each(graph, [](const Node& node) {
    const bool blocked = is_kernel_launch(node) && outlasts(*node.call, *node.work->first);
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
