#include "analysis/study/traces/comparable_work.hpp"

#include <algorithm>
#include <utility>

#include "analysis/measure/work_collector.hpp"

namespace cuperturb {
namespace {

double share_of_gpu_time(const GpuTimes& seen, const Trace& trace) {
  double all = 0;
  for (const LinkedTimeline& process : trace.processes()) {
    for (const Operation& operation : process.timeline.operations) {
      all +=
          operation.kind == OperationKind::memset ? 0 : static_cast<double>(operation.duration());
    }
  }
  return all == 0 ? 1 : (seen.kernel_time + seen.copy_time) / all;
}

bool hides_a_graph(const Burst& burst) {
  return std::ranges::any_of(burst.submits, [](const Submit& submit) {
    return !submit.operations.empty() && submit.operations.front()->kind == OperationKind::graph;
  });
}

/// Nothing is inferred from spans, as it is where the timeline is another run's.
std::optional<GpuTimes> measured_times(const Burst& burst, bool has_gaps) {
  std::optional<GpuTimes> times = gpu_times_of(burst, has_gaps);
  if (times) {
    times->has_parallel_paths = false;
  }
  return times;
}

/// Without calls, work is known to have waited only where it starts right as other work ends. Each
/// such chain would have been as short as its busiest stream.
Nanoseconds time_taking_turns(const Timeline& timeline) {
  constexpr Nanoseconds handover = 5 * microsecond;
  constexpr Nanoseconds one_in = 10;
  struct Chain {
    Window span;
    Nanoseconds open_until = -1;
    std::map<std::uint32_t, Nanoseconds> by_stream;
    Nanoseconds busiest = 0;

    [[nodiscard]] Nanoseconds turns() const {
      return by_stream.size() > 1 ? std::max<Nanoseconds>(0, span.length() - busiest) : 0;
    }
  };
  Nanoseconds turns = 0;
  std::map<std::uint8_t, Chain> by_device;
  for (const Operation& work : timeline.operations) {
    Chain& chain = by_device[work.device];
    if (work.start > chain.open_until) {
      turns += std::exchange(chain, {{work.start, work.end}, work.end, {}}).turns();
    }
    chain.span.end = std::max(chain.span.end, work.end);
    chain.open_until =
        std::max(chain.open_until, work.end + std::max(handover, work.duration() / one_in));
    chain.busiest = std::max(chain.busiest, chain.by_stream[work.stream] += work.duration());
  }
  for (const auto& [device, chain] : by_device) {
    turns += chain.turns();
  }
  return turns;
}

Burst all_as_one_burst(const Timeline& timeline) {
  Burst all;
  all.begin = timeline.operations.front().start;
  for (const Operation& operation : timeline.operations) {
    all.unlinked.push_back(&operation);
    all.end = std::max(all.end, operation.end);
  }
  return all;
}

}  // namespace

ComparableWork work_by_bursts(const Trace& trace, const Likeness& likeness) {
  WorkCollector collector;
  BurstGroup& whole = collector.work().whole;
  Nanoseconds longest = 0;
  for (const LinkedTimeline& process : trace.processes()) {
    const Timeline& timeline = process.timeline;
    const Places places(timeline);
    const bool has_gaps = trace.source().is_incomplete || timeline.untimed_operations > 0;
    const auto add_burst = [&](const Burst& burst) {
      collector.add_extent(burst);
      const auto times =
          is_sound(burst) && !hides_a_graph(burst) ? measured_times(burst, has_gaps) : std::nullopt;
      if (!times) {
        return;
      }
      collector.add_submits(burst, timeline.names, places);
      BurstGroup& group = collector.add_burst(burst, times, places);
      if (group.count > 1) {
        return;
      }
      group.lanes = lanes_of(burst);
      group.place = places.of(burst);
      if (burst.end - burst.begin > longest) {
        longest = burst.end - burst.begin;
        whole.lanes = group.lanes;
        whole.place = group.place;
      }
    };
    for_each_burst(timeline, process.links, likeness.signer_for(timeline), FirstUses::marked,
                   add_burst);
  }
  const double coverage = share_of_gpu_time(whole.gpu, trace);
  return {std::move(collector).finish(), coverage};
}

ComparableWork work_on_gpu(const Trace& trace) {
  WorkCollector collector;
  BurstGroup whole;
  whole.count = whole.count_on_gpu = 1;
  for (const LinkedTimeline& process : trace.processes()) {
    const Burst all = all_as_one_burst(process.timeline);
    collector.add_extent(all);
    GpuTimes times = measured_times(all, false).value_or(GpuTimes{});
    times.held_back = static_cast<double>(time_taking_turns(process.timeline));
    times.held_back_known = process.timeline.can_tell.streams;
    whole.gpu.add(times);
    whole.lanes = lanes_of(all);
  }
  whole.host.span = whole.gpu.kernel_busy + whole.gpu.copy_time - whole.gpu.hidden_copy_time;
  ComparableWork reduced{std::move(collector.work()), share_of_gpu_time(whole.gpu, trace)};
  reduced.work.whole = std::move(whole);
  return reduced;
}

}  // namespace cuperturb
