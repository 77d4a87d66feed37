#include <algorithm>

#include "analysis/measure/bursts.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

std::vector<const Operation*> operations_of(const Burst& burst) {
  std::vector<const Operation*> operations = burst.unlinked;
  for (const Submit& submit : burst.submits) {
    operations.insert(operations.end(), submit.operations.begin(), submit.operations.end());
  }
  std::ranges::stable_sort(operations, starts_sooner);
  return operations;
}

bool is_all_there(const Burst& burst, CallKind kind) {
  const auto unanswered = std::ranges::count_if(burst.submits, [kind](const Submit& submit) {
    return submit.call->kind == kind && submit.operations.empty();
  });
  return std::ranges::count_if(burst.unlinked, [kind](auto* work) {
           return call_behind(*work) == kind;
         }) >= unanswered;
}

bool launches_a_graph(const Burst& burst) {
  return std::ranges::any_of(
      burst.submits, [](auto& submit) { return submit.call->kind == CallKind::graph_launch; });
}

/// Replays the burst on a GPU that runs all streams side by side.
Nanoseconds time_held_back(const Burst& burst) {
  std::map<std::uint32_t, Nanoseconds> stream_free;
  Nanoseconds actual_end = burst.begin;
  Nanoseconds ideal_end = burst.begin;
  for (const Submit& submit : burst.submits) {
    for (const Operation* operation : submit.operations) {
      // A graph's streams say nothing of its edges, so its nodes are all taken as free to start.
      const Nanoseconds after = operation->in_graph ? 0 : stream_free[operation->stream];
      const Nanoseconds start = std::min(operation->start, std::max(submit.call->end, after));
      stream_free[operation->stream] = start + operation->duration();
      ideal_end = std::max(ideal_end, start + operation->duration());
      actual_end = std::max(actual_end, operation->end);
    }
  }
  return actual_end - ideal_end;
}

Nanoseconds overlap_within_streams(const std::vector<const Operation*>& operations) {
  std::map<std::uint32_t, Nanoseconds> last_end;
  Nanoseconds overlap = 0;
  for (const Operation* operation : operations) {
    if (operation->kind == OperationKind::kernel && !operation->in_graph) {
      Nanoseconds& end = last_end[operation->stream];
      overlap += std::max<Nanoseconds>(0, std::min(end, operation->end) - operation->start);
      end = std::max(end, operation->end);
    }
  }
  return overlap;
}

double time_in(const std::vector<const Operation*>& operations, auto test) {
  Nanoseconds time = 0;
  for (const Operation* operation : operations) {
    time += test(*operation) ? operation->duration() : 0;
  }
  return static_cast<double>(time);
}

bool is_host_copy(const Operation& work) {
  return work.kind == OperationKind::copy && work.direction != CopyDirection::on_device &&
         work.direction != CopyDirection::peer;
}

}  // namespace

HostTimes host_times_of(const Burst& burst) {
  double launches = 0;
  double timed_launches = 0;
  double their_cost = 0;
  Nanoseconds in_launches = 0;
  Nanoseconds in_any_launch = 0;
  Nanoseconds counted_until = 0;
  double stream_changes = 0;
  const HostCall* previous = nullptr;
  for (const Submit& submit : burst.submits) {
    stream_changes += previous != nullptr && previous->stream != submit.call->stream ? 1 : 0;
    previous = submit.call;
    if (const HostCall& call = *submit.call; submit.is_launch()) {
      in_launches += call.duration();
      in_any_launch += std::max(call.end, counted_until) - std::max(call.begin, counted_until);
      counted_until = std::max(counted_until, call.end);
    }
    if (submit.is_launch() && !submit.first_use) {
      launches += 1;
      timed_launches += submit.unhindered ? 1 : 0;
      their_cost += submit.unhindered ? static_cast<double>(submit.cost) : 0;
    }
  }
  return {.span = static_cast<double>(burst.end - burst.begin),
          .waiting = static_cast<double>(burst.end - burst.submitted),
          .launching = timed_launches > 0 ? their_cost / timed_launches * launches : 0,
          .in_launches = static_cast<double>(in_launches),
          .in_any_launch = static_cast<double>(in_any_launch),
          .waits = 1,
          .stream_changes = stream_changes};
}

std::optional<GpuTimes> gpu_times_of(const Burst& burst, bool timeline_has_gaps) {
  if (!is_all_there(burst, CallKind::kernel_launch) ||
      !is_all_there(burst, CallKind::graph_launch) ||
      (timeline_has_gaps && (!is_all_there(burst, CallKind::copy) || launches_a_graph(burst)))) {
    return std::nullopt;
  }
  const std::vector<const Operation*> operations = operations_of(burst);
  const Occupancy occupancy = occupancy_of(operations);
  const auto all_share = [&operations](auto field) {
    return std::ranges::adjacent_find(operations, std::not_equal_to{}, field) == operations.end();
  };
  const bool did_overlap =
      static_cast<double>(occupancy.kernel_time - occupancy.kernel_busy) >
      thresholds.timestamp_overlap * static_cast<double>(occupancy.kernel_time);
  return GpuTimes{
      .kernels = static_cast<double>(
          std::ranges::count(operations, OperationKind::kernel, &Operation::kind)),
      .kernel_time = static_cast<double>(occupancy.kernel_time),
      .kernel_busy = static_cast<double>(occupancy.kernel_busy),
      .copy_time = static_cast<double>(occupancy.copy_time),
      .host_copy_time = time_in(operations, is_host_copy),
      .memset_time =
          time_in(operations, [](auto& work) { return work.kind == OperationKind::memset; }),
      .closed_graph_time =
          time_in(operations, [](auto& work) { return work.kind == OperationKind::graph; }),
      .hidden_copy_time =
          static_cast<double>(occupancy.copy_time - occupancy.copy_busy + occupancy.both_busy),
      .held_back = static_cast<double>(time_held_back(burst)),
      .held_back_known = !burst.has_unlinked_work(),
      .in_stream_overlap = static_cast<double>(overlap_within_streams(operations)),
      .has_graph_nodes = std::ranges::any_of(operations, &Operation::in_graph),
      .communication = static_cast<double>(occupancy.communication_busy),
      .hidden_communication = static_cast<double>(occupancy.communication_hidden),
      .has_parallel_paths =
          (!all_share(&Operation::stream) && all_share(&Operation::device)) || did_overlap,
  };
}

std::vector<Lane> lanes_of(const Burst& burst) {
  constexpr std::size_t most_lanes = 6;
  // Gaps too narrow to draw are closed, which bounds the size of a lane.
  constexpr Nanoseconds finest_detail = 200;
  const Nanoseconds invisible = (burst.end - burst.begin) / finest_detail;

  const std::vector<const Operation*> operations = operations_of(burst);
  std::map<std::uint32_t, Lane> by_stream;
  Nanoseconds worked = 0;
  Nanoseconds closed_gaps = 0;
  for (const Operation* operation : operations) {
    if (by_stream.size() == most_lanes && !by_stream.contains(operation->stream)) {
      continue;
    }
    const Nanoseconds origin = operations.front()->start;
    const Lane::Stretch next{operation->start - origin, operation->end - origin,
                             operation->kind == OperationKind::copy};
    auto& stretches = by_stream[operation->stream].stretches;
    const bool joins =
        !stretches.empty() && next.begin_ns - stretches.back().end_ns < invisible &&
        (next.is_copy == stretches.back().is_copy || operation->duration() < invisible);
    worked += operation->duration();
    if (joins) {
      closed_gaps += std::max<Nanoseconds>(0, next.begin_ns - stretches.back().end_ns);
      stretches.back().end_ns = std::max(stretches.back().end_ns, next.end_ns);
    } else {
      stretches.push_back(next);
    }
  }
  // Short kernels that take turns would be drawn as if they overlapped.
  if (closed_gaps > worked / 4) {
    return {};
  }
  return transformed(by_stream, [](auto& entry) { return std::move(entry.second); });
}

}  // namespace cuperturb
