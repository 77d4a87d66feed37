#include "analysis/measure/gpu_work.hpp"

#include <future>

#include "analysis/measure/trace_health.hpp"
#include "analysis/measure/work_collector.hpp"

namespace cuperturb {
namespace {

void add_process(WorkCollector& collector, const ProcessTrace& witness,
                 const ProcessTrace* recorder, std::optional<Window> judged, bool is_busiest) {
  GpuWork& work = collector.work();
  std::vector<Burst> bursts = find_bursts(witness.timeline);
  const bool with_gaps =
      recorder != nullptr && (has_gaps(*recorder) || recorder->timeline.untimed_operations > 0);
  if (recorder != nullptr) {
    const LaunchCounts counts =
        link_operations(bursts, recorder->timeline, recorder->cut_short() || judged);
    work.kernel_launches.witnessed += counts.witnessed;
    work.kernel_launches.recorded += counts.recorded;
  }
  const Timeline* const traced = recorder != nullptr ? &recorder->timeline : nullptr;
  const Places places(witness.timeline, traced, bursts);
  // The ledger takes about as long as the rest, and shares nothing with it.
  auto entered = std::async([&] {
    enter_process(work.ledger, witness.timeline, traced, bursts, places);
    if (is_busiest) {
      work.progress = SubmitProgress(bursts);
    }
  });
  std::map<BurstGroup*, const Burst*> last_of_each;
  for (const Burst& burst : bursts) {
    collector.add_extent(burst);
    collector.add_submits(burst, witness.timeline.names, places);
    if (judged && !(burst.waited_for && judged->holds(burst.begin) && burst.end <= judged->end)) {
      continue;
    }
    const auto times = traced != nullptr ? gpu_times_of(burst, with_gaps) : std::nullopt;
    BurstGroup& group = collector.add_burst(burst, times, places);
    if (times) {
      add_tolls(group.tolls, tolls_in(Scene(burst, witness.timeline, *traced, places)));
    }
    last_of_each[&group] = &burst;
  }
  for (const auto& [group, burst] : last_of_each) {
    group->lanes = lanes_of(*burst);
    group->place = places.of(*burst);
  }
  entered.get();
}

}  // namespace

const ProcessTrace* gpu_trace_for(const ProcessTrace& witness, const Program& program) {
  for (const ProcessTrace* recorder : program.recorder_traces) {
    const bool same_image = recorder->pid == witness.pid && recorder->opened >= witness.opened &&
                            recorder->opened <= witness.timeline.calls.back().end;
    if (same_image && recorder->timeline.can_tell.operation_times) {
      return recorder;
    }
  }
  return nullptr;
}

GpuWork gpu_work_of(const Program& program, std::optional<Window> judged) {
  WorkCollector collector(judged);
  const ProcessTrace* const busiest = busiest_process(program);
  for (const ProcessTrace* witness : program.witness_traces) {
    if (!witness->timeline.calls.empty()) {
      add_process(collector, *witness, gpu_trace_for(*witness, program), judged,
                  witness == busiest);
    }
  }
  return std::move(collector).finish();
}

}  // namespace cuperturb
