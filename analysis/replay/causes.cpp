#include "analysis/replay/causes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cuperturb {
namespace {

constexpr double same_length_factor = 1.02;
// More than one, so that a burst that is unlike its like does not speak for them all.
constexpr std::size_t replays_of_each = 3;

constexpr std::array cause_rules{
#define CUPERTURB_CAUSE(name) &name##_rule,
#include "analysis/replay/causes/registry.def"
#undef CUPERTURB_CAUSE
};

bool launches_on_several_streams(const Burst& burst) {
  std::optional<std::uint32_t> first;
  return std::ranges::any_of(burst.submits, [&first](const Submit& submit) {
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
  return std::ranges::any_of(graph.nodes(), [much](const Node& node) {
    return node.is_kernel() && static_cast<double>(outlasts(*node.call, *node.work->first)
                                                       ? node.work->first->duration()
                                                       : node.work->delay()) >= much;
  });
}

}  // namespace

const CauseRule& cause_rule(CauseKind kind) {
  return **std::ranges::find(cause_rules, kind, &CauseRule::kind);
}

std::vector<PricedCause> causes_in(const GpuUse& use) {
  std::vector<PricedCause> causes;
  const auto span = static_cast<double>(use.span.length());
  for (const CauseRule* rule : cause_rules) {
    auto cause =
        rule->cost_in_trace != nullptr && span > 0 ? rule->cost_in_trace(use) : std::nullopt;
    if (cause && cause->cost_ns >= thresholds.cause_share_of_burst * span) {
      cause->kind = rule->kind;
      cause->cost_share = cause->cost_ns / span;
      causes.push_back(std::move(*cause));
    }
  }
  return causes;
}

bool has_unseen_work(const Burst& burst) {
  return !burst.waited_for || burst.has_unlinked_work();
}

Costs costs_in(const DependencyGraph& graph) {
  const Burst& burst = graph.burst();
  Costs costs;
  if (has_unseen_work(burst)) {
    return costs;
  }
  for (const CauseRule* rule : cause_rules) {
    const auto cost = rule->cost_in != nullptr ? rule->cost_in(graph) : std::nullopt;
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

const BurstPrice& BurstPricer::price_of(const Burst& burst) {
  if (replayed_submits_ < exact_submits) {
    replayed_submits_ += burst.submits.size();
    return last_exact_ = replay(burst);
  }
  const double length = std::log1p(burst.end - burst.begin) / std::log(same_length_factor);
  Replayed& like =
      replayed_[{burst.content, burst.key().first_use,
                 burst.submits.back().call - burst.submits.front().call, static_cast<int>(length)}];
  if (like.prices.size() < replays_of_each) {
    like.prices.push_back(replay(burst));
  }
  return like.prices[like.times_asked++ % replays_of_each];
}

BurstPrice BurstPricer::replay(const Burst& burst) const {
  const DependencyGraph graph(burst, trace_, places_);
  BurstPrice found{costs_in(graph)};
  // Late threads are a cause only where the supervisor's samples say why they are late.
  if (found.costs.size() == found.costs.count(CauseKind::narrow_affinity)) {
    const auto waiting = price_each(graph, [](const Node& node) {
      const bool was_held =
          node.is_kernel() && node.work->was_held() && node.earlier_work_ended > node.work->ready;
      return Saving{.from_delay = was_held ? node.work->delay() : 0};
    });
    found.unexplained_ns = waiting ? waiting->ns : 0;
  }
  return found;
}

}  // namespace cuperturb
