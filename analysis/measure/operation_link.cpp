#include "analysis/measure/operation_link.hpp"

#include <algorithm>
#include <deque>
#include <map>

namespace cuperturb {
namespace {

using OperationsByCall = std::map<std::uint32_t, std::vector<const Operation*>>;

bool reaches_gpu_as(const Submit& submit, CallKind kind) {
  // An empty transfer never does.
  return submit.call->kind == kind && (submit.is_launch() || submit.call->amount != 0);
}

/// How many calls there are before the first burst whose work is not all there, in its time.
std::size_t calls_in_whole_bursts(const std::vector<Burst>& bursts, CallKind kind,
                                  const OperationsByCall& by_call) {
  constexpr Nanoseconds clock_error = 50 * microsecond;
  std::size_t whole = 0;
  std::size_t seen = 0;
  auto next = by_call.begin();
  for (const Burst& burst : bursts) {
    for (const Submit& submit : burst.submits) {
      if (!reaches_gpu_as(submit, kind)) {
        continue;
      }
      if (next == by_call.end() || next->second.front()->start < burst.begin - clock_error ||
          next->second.front()->end > burst.end + clock_error) {
        return whole;
      }
      ++next;
      ++seen;
    }
    whole = seen;
  }
  return whole;
}

std::vector<Submit*> submits_of(std::vector<Burst>& bursts, CallKind kind) {
  std::vector<Submit*> submits;
  for (Burst& burst : bursts) {
    for (Submit& submit : burst.submits) {
      if (reaches_gpu_as(submit, kind)) {
        submits.push_back(&submit);
      }
    }
  }
  return submits;
}

void place_by_time(std::vector<Burst>& bursts, const Operation& operation) {
  const Nanoseconds middle = operation.start + operation.duration() / 2;
  const auto later = std::partition_point(
      bursts.begin(), bursts.end(), [middle](const Burst& burst) { return burst.begin <= middle; });
  if (later != bursts.begin()) {
    std::prev(later)->unlinked.push_back(&operation);
  }
}

/// Threads that launch at the same moment can get their ids in either order. Each stream's own
/// order is certain, so work is dealt out again to the stream that most of its neighbours name.
void untangle_threads(Burst& burst) {
  using Feeder = std::pair<std::uint32_t, std::uint64_t>;  // thread and stream handle
  using Queue = std::pair<std::uint32_t, CallKind>;        // the recorder's stream
  std::vector<Submit*> linked;
  std::map<Feeder, std::map<std::uint32_t, int>> votes;
  std::map<Queue, std::deque<std::vector<const Operation*>>> queues;
  for (Submit& submit : burst.submits) {
    if (!submit.operations.empty() && submit.call->kind != CallKind::graph_launch) {
      linked.push_back(&submit);
      ++votes[{submit.call->thread, submit.call->stream}][submit.operations.front()->stream];
      queues[{submit.operations.front()->stream, submit.call->kind}].push_back(submit.operations);
    }
  }
  std::vector<std::vector<const Operation*>> dealt;
  for (const Submit* submit : linked) {
    const auto& named = votes[{submit->call->thread, submit->call->stream}];
    const auto stream = std::max_element(named.begin(), named.end(),
                                         [](auto& a, auto& b) { return a.second < b.second; });
    auto& queue = queues[{stream->first, submit->call->kind}];
    if (queue.empty()) {
      return;
    }
    dealt.push_back(std::move(queue.front()));
    queue.pop_front();
  }
  for (std::size_t index = 0; index < linked.size(); ++index) {
    linked[index]->operations = std::move(dealt[index]);
  }
}

bool has_several_threads(const Burst& burst) {
  return std::any_of(burst.submits.begin(), burst.submits.end(), [&burst](const Submit& submit) {
    return submit.call->thread != burst.submits.front().call->thread;
  });
}

}  // namespace

CallKind call_behind(const Operation& operation) {
  if (operation.in_graph || operation.kind == OperationKind::graph) {
    return CallKind::graph_launch;
  }
  if (operation.kind == OperationKind::kernel) {
    return CallKind::kernel_launch;
  }
  return operation.kind == OperationKind::copy ? CallKind::copy : CallKind::memset;
}

LaunchCounts link_operations(std::vector<Burst>& bursts, const Timeline& gpu, bool may_end_early) {
  std::map<CallKind, OperationsByCall> by_kind;
  for (const Operation& operation : gpu.operations) {
    by_kind[call_behind(operation)][operation.correlation].push_back(&operation);
  }
  for (const auto& [kind, by_call] : by_kind) {
    const std::vector<Submit*> submits = submits_of(bursts, kind);
    std::size_t in_step = submits.size() == by_call.size() ? submits.size() : 0;
    if (may_end_early && by_call.size() < submits.size()) {
      in_step = calls_in_whole_bursts(bursts, kind, by_call);
    }
    auto submit = submits.begin();
    const auto past_linked =
        submit + static_cast<std::ptrdiff_t>(gpu.can_tell.correlation ? in_step : 0);
    for (const auto& [correlation, operations] : by_call) {
      if (submit != past_linked) {
        (*submit++)->operations = operations;
        continue;
      }
      for (const Operation* operation : operations) {
        place_by_time(bursts, *operation);
      }
    }
  }
  for (Burst& burst : bursts) {
    if (has_several_threads(burst)) {
      untangle_threads(burst);
    }
  }
  return {submits_of(bursts, CallKind::kernel_launch).size(),
          by_kind[CallKind::kernel_launch].size()};
}

}  // namespace cuperturb
