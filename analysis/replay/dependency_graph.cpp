#include "analysis/replay/dependency_graph.hpp"

#include <algorithm>
#include <utility>

namespace cuperturb {
namespace {

bool joins_a_stream(const HostCall& call) {
  return is_submit(call) || call.kind == CallKind::event_record ||
         call.kind == CallKind::stream_wait_event;
}

Work work_of(const Submit& submit) {
  const Operation* const first = submit.operations.front();
  return {first, first->start, submit.work_end(),
          std::clamp(first->start, submit.call->begin, submit.call->end)};
}

/// Follows which node came last on each thread, stream and event. Where the trace does not say
/// what a wait is for, it is taken to be for the last work that ended in time. That explains every
/// delay that the wait could explain, so no cause is blamed for one.
class NodeOrder {
 public:
  void place(Node& node, std::size_t index) {
    const HostCall& call = *node.call;
    node.previous_on_thread = std::exchange(threads_[call.thread], index);
    if (joins_a_stream(call)) {
      node.after[0] = std::exchange(streams_[stream_of(call)].last, index);
    } else if (call.kind == CallKind::stream_wait) {
      node.after[0] = streams_[stream_of(call)].last;
    }
    if (call.kind == CallKind::event_record) {
      events_[call.subject] = index;
    } else if (is_vague_wait(call)) {
      place_vague_wait(node, index);
    } else if (call.kind == CallKind::stream_wait_event || call.kind == CallKind::event_wait) {
      node.after[1] = events_[call.subject];
    }
    if (node.work) {
      place_work(node, index);
    }
  }

 private:
  struct Stream {
    NodeIndex last;
    NodeIndex last_work;
    NodeIndex last_vague_wait;
  };
  using Ending = std::pair<Nanoseconds, std::size_t>;

  void place_vague_wait(Node& node, std::size_t index) {
    if (node.call->kind == CallKind::stream_wait_event) {
      streams_[stream_of(*node.call)].last_vague_wait = index;
    } else {
      node.after[1] = last_to_end_by(node.call->end + thresholds.clock_slack);
    }
  }

  void place_work(Node& node, std::size_t index) {
    Stream& stream = streams_[stream_of(*node.call)];
    if (std::max(stream.last_vague_wait, streams_[unknown_handle].last_vague_wait) >
        std::exchange(stream.last_work, index)) {
      node.after[1] = last_to_end_by(node.work->start + thresholds.handover_latency);
    }
    const Ending ending{node.work->end, index};
    endings_.insert(std::ranges::upper_bound(endings_, ending), ending);
  }

  [[nodiscard]] NodeIndex last_to_end_by(Nanoseconds time) const {
    const auto later = std::ranges::upper_bound(endings_, time, {}, &Ending::first);
    return later == endings_.begin() ? std::nullopt : NodeIndex(std::prev(later)->second);
  }

  std::map<std::uint32_t, NodeIndex> threads_;
  std::map<std::uint64_t, Stream> streams_;
  std::map<std::uint64_t, NodeIndex> events_;
  std::vector<Ending> endings_;  // sorted
};

}  // namespace

Nanoseconds handover_lag(const Node& node) {
  return std::min(node.work->start - node.free_at, thresholds.handover_latency);
}

DependencyGraph::DependencyGraph(const Burst& burst, const Trace& trace, const Places& places)
    : burst_(burst), gpu_(*trace.gpu()), places_(places), tracers_time_(trace.tracers_time()) {
  add_nodes(trace.host());
  add_loads();
}

void DependencyGraph::add_nodes(const Timeline& host) {
  NodeOrder order;
  auto submit = burst_.submits.begin();
  WorkEnds ends(burst_);
  const HostCall* const past_last = host.calls.data() + host.calls.size();
  for (const HostCall* call = submit->call; call != past_last; ++call) {
    const bool is_next_submit = submit != burst_.submits.end() && submit->call == call;
    if (submit == burst_.submits.end() && call->begin >= burst_.end) {
      break;
    }
    if (!is_programs_own(*call) || !call->returned || (is_submit(*call) && !is_next_submit)) {
      continue;
    }
    Node node{.call = call,
              .submit = is_next_submit ? &*submit++ : nullptr,
              .not_before = burst_.begin,
              .earlier_work_ended = ends.of(*call)};
    if (node.submit != nullptr && !node.submit->operations.empty()) {
      node.work = work_of(*node.submit);
      node.not_before = std::max(node.not_before, std::min(node.work->start, burst_.backlog_end));
    }
    order.place(node, nodes_.size());
    node.free_at = std::max(node.not_before, follows_all_work(*call) ? ends.of(*call) : 0);
    for (const NodeIndex& earlier : node.after) {
      node.free_at = std::max(node.free_at, earlier ? nodes_[*earlier].done : 0);
    }
    node.done = node.free_at;
    if (node.work) {
      node.work->ready =
          std::max(node.work->issued + node.work->launch_lag(), node.free_at + handover_lag(node));
      node.done = node.work->end;
      ends.add(*call, node.done);
    }
    nodes_.push_back(node);
  }
}

void DependencyGraph::add_loads() {
  std::vector<LoadProfile::Demand> busy;
  std::map<std::uint8_t, std::vector<LoadProfile::Demand>> room;
  // Copies in one direction share a link; CopyDirection::unknown stands for the multiprocessors.
  std::map<std::pair<std::uint8_t, CopyDirection>, double> needed;
  for (const Submit& submit : burst_.submits) {
    for (const Operation* operation : submit.operations) {
      busy.push_back({operation->start, operation->end});
      double share = operation->kind == OperationKind::copy ? 1 : 0;
      if (const auto size = size_of(*operation, gpu_)) {
        share = size->room;
        room[operation->device].push_back({operation->start, operation->end, share});
      }
      double& time = needed[{operation->device, operation->direction}];
      time += share * static_cast<double>(operation->duration());
      packed_time_ = std::max(packed_time_, static_cast<Nanoseconds>(time));
    }
  }
  busy_ = LoadProfile(busy);
  for (const auto& [device, demands] : room) {
    room_by_device_.emplace(device, demands);
  }
}

Nanoseconds DependencyGraph::gpu_time_during(const HostCall& call) const {
  return static_cast<Nanoseconds>(busy_.used_between(call.begin, call.end));
}

bool DependencyGraph::found_gpu_full(const Work& work) const {
  const auto room = room_by_device_.find(work.first->device);
  return work.is_kernel() && room != room_by_device_.end() &&
         room->second.used_between(work.ready, work.start) >
             (1 - thresholds.free_room) * static_cast<double>(work.delay());
}

}  // namespace cuperturb
