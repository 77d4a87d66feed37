#include <algorithm>

#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

/// Loading has to happen some time. What can be saved is its wait for the work that is running.
Saving saving_from_loading(const DependencyGraph& graph, const Node& node) {
  const HostCall& call = *node.call;
  const bool is_first_launch = node.is_kernel() && node.submit->first_use;
  Saving saving;
  if (!is_first_launch && call.kind != CallKind::module_load) {
    return saving;
  }
  const bool outlasts_earlier_work = node.earlier_work_ended <= call.end + thresholds.clock_slack;
  const bool outlasts_its_own = node.work && node.work->end <= call.end;
  if (call.duration() > thresholds.shortest_wait && outlasts_earlier_work && !outlasts_its_own) {
    saving.from_call = graph.gpu_time_during(call);
  }
  if (is_first_launch && node.work->was_held() && !graph.found_gpu_full(*node.work) &&
      node.earlier_work_ended <= node.work->start + thresholds.clock_slack &&
      node.earlier_work_ended > node.work->ready) {
    saving.from_delay = node.work->delay();
  }
  return saving;
}

bool shows_loading(const DependencyGraph& graph) {
  const auto& overheads = graph.gpu().overheads;
  return std::any_of(
      std::ranges::lower_bound(overheads, graph.burst().begin, {}, &NamedSpan::begin),
      std::ranges::lower_bound(overheads, graph.burst().end, {}, &NamedSpan::begin),
      [&](const NamedSpan& span) { return is_loading(span, graph.gpu().names); });
}

std::optional<Cost> cost_of_first_launches(const DependencyGraph& graph) {
  const std::vector<bool> explained = held_by_default_stream(graph);
  auto cost = price_each(graph, [&](const Node& node) {
    return explained[&node - graph.nodes().data()] ? Saving{} : saving_from_loading(graph, node);
  });
  if (cost) {
    cost->is_likely = !shows_loading(graph);
  }
  return cost;
}

}  // namespace

bool is_loading(const NamedSpan& overhead, const NameTable& names) {
  const std::string& name = names[overhead.name];
  return name.find("loading") != std::string::npos || name.find("Loading") != std::string::npos;
}

constexpr CauseRule lazy_loading_rule{
    CauseKind::lazy_loading,
    cost_of_first_launches,
    {"The first launch of a kernel loads it, and that waits for the work already running.",
     "Set CUDA_MODULE_LOADING=EAGER, or launch each kernel once beforehand."}};

}  // namespace cuperturb
