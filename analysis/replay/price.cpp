#include "analysis/replay/price.hpp"

#include <algorithm>

#include "analysis/replay/simulator.hpp"

namespace cuperturb {
namespace {

/// When the work ended that the call was seen to block for, though it is no plain wait.
std::optional<Nanoseconds> end_of_blocking_work(const Node& node) {
  const HostCall& call = *node.call;
  const bool can_block = call.kind == CallKind::release ||
                         (call.kind == CallKind::copy && node.work &&
                          (node.work->first->pageable || call.has(format::call_synchronous)));
  const Nanoseconds end = node.work ? node.work->end : node.earlier_work_ended;
  return can_block && end > call.begin && end <= call.end + thresholds.clock_slack
             ? std::optional(end)
             : std::nullopt;
}

/// Plays the burst again. With no saving at all, it repeats the recorded times exactly. No task
/// claims room, since the recorded delays hold the waits for that.
Nanoseconds end_with(const DependencyGraph& graph, const std::vector<Saving>& savings) {
  WorkEnds ends(graph.burst());
  Nanoseconds end = std::max(graph.burst().begin, graph.burst().backlog_end);
  Simulator gpu(savings.size());
  std::vector<Nanoseconds> returns;
  std::vector<std::size_t> after;
  for (const Saving& saving : savings) {
    const Node& node = graph.nodes()[returns.size()];
    const HostCall& call = *node.call;
    // How far ahead of the recording the node's thread is by now.
    const NodeIndex& previous = node.previous_on_thread;
    const Nanoseconds lead = previous ? graph.nodes()[*previous].call->end - returns[*previous] : 0;
    const Nanoseconds begin = call.begin - lead - saving.from_gap;
    Nanoseconds returned = begin + call.duration() - saving.from_call;
    Task task{.free_at = follows_all_work(call) ? ends.of(call) : node.not_before};
    if (const auto& work = node.work) {
      task.earliest = std::min(begin + work->issued - call.begin, returned) + work->launch_lag();
      task.lag = handover_lag(node);
      task.length = work->end - work->ready - saving.from_delay;
    }
    after.clear();
    for (const NodeIndex& earlier : node.after) {
      if (earlier) {
        after.push_back(*earlier);
      }
    }
    const Nanoseconds done = gpu.time_of(gpu.add(task, after)).end;
    if (is_wait(call) && node.submit == nullptr) {
      returned = std::max(begin, done) + call.end - std::max(call.begin, node.free_at);
    }
    if (node.work) {
      ends.add(call, done);
    }
    if (const auto ended = end_of_blocking_work(node); ended && saving.from_call == 0) {
      // Reaching such a call sooner only makes it last longer.
      returned = std::max(returned, (node.work ? done : ends.of(call)) + call.end - *ended);
    }
    // A thread that only waits does so when the others are done, which the trace does not show.
    end = std::max({end, is_wait(call) ? 0 : returned, done});
    returns.push_back(returned);
  }
  return end;
}

}  // namespace

std::optional<Cost> price(const DependencyGraph& graph, const std::vector<Saving>& savings,
                          Room room) {
  const auto greatest = std::ranges::max_element(savings, {}, &Saving::total);
  if (greatest == savings.end() || greatest->total() <= 0) {
    return std::nullopt;
  }
  const Nanoseconds recorded = end_with(graph, std::vector<Saving>(savings.size()));
  const Nanoseconds soonest =
      graph.burst().begin + (room == Room::limited ? graph.packed_time() : 0);
  const Nanoseconds saved = recorded - std::max(soonest, end_with(graph, savings));
  if (saved <= 0) {
    return std::nullopt;
  }
  const Node& worst = graph.nodes()[greatest - savings.begin()];
  return Cost{static_cast<double>(saved), graph.places().of(*worst.call)};
}

}  // namespace cuperturb
