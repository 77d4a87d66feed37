#include "analysis/replay/causes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cuperturb {
namespace {

constexpr std::array cause_rules{
#define CUPERTURB_CAUSE(name) &name##_rule,
#include "analysis/replay/causes/registry.def"
#undef CUPERTURB_CAUSE
};

bool launches_on_several_streams(const Burst& burst) {
  std::optional<std::uint32_t> first;
  return std::any_of(burst.submits.begin(), burst.submits.end(), [&first](const Submit& submit) {
    if (!submit.is_launch() || submit.operations.empty()) {
      return false;
    }
    first = first.value_or(submit.operations.front()->stream);
    return first != submit.operations.front()->stream;
  });
}

/// Whether a kernel stood ready, or a launch was blocked, for much of the burst.
bool keeps_kernels_waiting(const DependencyGraph& graph) {
  const double much = thresholds.cause_share_of_burst *
                      static_cast<double>(graph.burst().end - graph.burst().begin);
  return std::any_of(graph.nodes().begin(), graph.nodes().end(), [much](const Node& node) {
    return node.work && node.work->is_kernel() &&
           static_cast<double>(outlasts(*node.call, *node.work->first)
                                   ? node.work->first->duration()
                                   : node.work->delay()) >= much;
  });
}

}  // namespace

const CauseRule& cause_rule(CauseKind kind) {
  return **std::find_if(cause_rules.begin(), cause_rules.end(),
                        [kind](const CauseRule* rule) { return rule->kind == kind; });
}

bool has_unseen_work(const Burst& burst) {
  return !burst.waited_for ||
         std::any_of(burst.unlinked.begin(), burst.unlinked.end(),
                     [](const Operation* other) { return other->kind != OperationKind::memset; });
}

Costs costs_in(const DependencyGraph& graph) {
  const Burst& burst = graph.burst();
  Costs costs;
  if (has_unseen_work(burst)) {
    return costs;
  }
  for (const CauseRule* rule : cause_rules) {
    const auto cost = rule->cost_in(graph);
    if (cost && cost->ns >= thresholds.cause_share_of_burst *
                                static_cast<double>(burst.end - burst.begin)) {
      costs.emplace(rule->kind, *cost);
    }
  }
  // Small kernels that were meant to share the GPU are alone only because something parts them.
  if (costs.contains(CauseKind::gpu_underfilled) && launches_on_several_streams(burst) &&
      (costs.size() - costs.count(CauseKind::narrow_affinity) > 1 ||
       keeps_kernels_waiting(graph))) {
    costs.erase(CauseKind::gpu_underfilled);
  }
  return costs;
}

void add_costs(Costs& sums, const Costs& costs) {
  for (const auto& [kind, cost] : costs) {
    sums[kind].add(cost);
  }
}

}  // namespace cuperturb
