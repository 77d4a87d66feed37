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
  if (std::ranges::count_if(graph.nodes(), is_repeated_launch) <
      static_cast<std::ptrdiff_t>(thresholds.launches_for_a_pace)) {
    return std::nullopt;
  }
  return price_each(graph,
                    [&graph](const Node& node) { return saving_from_the_host(graph, node); });
}

}  // namespace

Saving saving_from_the_host(const DependencyGraph& graph, const Node& node) {
  const HostCall& call = *node.call;
  const bool is_pace = is_repeated_launch(node) || call.kind == CallKind::event_record ||
                       call.kind == CallKind::stream_wait_event;
  // Frameworks make many small calls between their launches, and the host's time lies before those.
  const bool is_on_the_way = call.kind == CallKind::other || call.kind == CallKind::memset ||
                             call.has(format::call_query) ||
                             (call.kind == CallKind::copy && !is_wait(call));
  if (!is_pace && !is_on_the_way) {
    return Saving{};
  }
  const auto call_of = [&graph](NodeIndex index) {
    return index ? graph.nodes()[*index].call : nullptr;
  };
  const HostCall* const previous = call_of(node.previous_on_thread);
  const HostCall* const on_stream = call_of(node.after[0]);
  // A thread that takes a stream over, as a backward pass does, has waited only for the other.
  const bool takes_over = node.work && on_stream != nullptr && on_stream->thread != call.thread;
  // What a call spends after its work has started is a wait for that work.
  const Window submitting{call.begin, node.work ? node.work->issued : call.end};
  const Window gap{takes_over            ? graph.burst().begin
                   : previous != nullptr ? previous->end
                                         : call.begin,
                   call.begin};
  const auto programs_own = [&graph](Window time) {
    return time.length() - graph.tracers_time().within(time);
  };
  return Saving{.from_gap = programs_own(gap),
                .from_call = is_pace && !may_wait_for_a_full_queue(graph, node)
                                 ? programs_own(submitting)
                                 : 0};
}

constexpr CauseRule host_bound_rule{
    CauseKind::host_bound,
    cost_of_a_slow_host,
    {"The host submits work more slowly than the GPU finishes it.",
     "Launch fewer, longer kernels, replay them as a CUDA graph, or move the host's own work out "
     "from between the launches."}};

}  // namespace cuperturb
