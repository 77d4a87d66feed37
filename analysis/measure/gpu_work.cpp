#include "analysis/measure/gpu_work.hpp"

#include <algorithm>
#include <future>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/steps.hpp"
#include "analysis/replay/causes.hpp"

namespace cuperturb {
namespace {

void count_launches(GpuWork& work, const Trace& trace) {
  work.witnessed_launches += std::ranges::count_if(trace.host().calls, [](const HostCall& call) {
    return call.kind == CallKind::kernel_launch && is_made_submit(call);
  });
  work.recorded_launches +=
      std::ranges::count(trace.gpu()->operations, CallKind::kernel_launch, call_behind);
}

/// Freeing memory waits too.
Nanoseconds time_in_last_waits(const Timeline& host) {
  const auto last_submit = std::find_if(host.calls.rbegin(), host.calls.rend(), is_made_submit);
  Nanoseconds time = 0;
  for (auto call = last_submit == host.calls.rend() ? host.calls.begin() : last_submit.base() - 1;
       call != host.calls.end(); ++call) {
    const bool waits = is_wait(*call) || call->kind == CallKind::release;
    time += waits && is_programs_own(*call) ? call->duration() : 0;
  }
  return time;
}

std::uint64_t submits_in(const Timeline& host) {
  return std::ranges::count_if(host.calls, is_made_submit);
}

void add_process(WorkCollector& collector, const WitnessedProcess& process,
                 std::optional<Window> judged, const std::optional<Collection>& window,
                 std::span<const Stage> stages) {
  GpuWork& work = collector.work();
  const Trace& trace = process.trace;
  const auto stage = std::ranges::find(stages, process.witness, &Stage::busiest);
  const bool leads_stage = stage != stages.end();
  const bool is_traced = trace.gpu() != nullptr;
  const bool is_recorded = process.recorder != nullptr;
  const bool with_gaps =
      is_recorded && (has_gaps(*process.recorder) || trace.gpu()->untimed_operations > 0);
  if (is_recorded && process.recorder->source == format::Source::recorder) {
    count_launches(work, trace);
  }
  const Places places(trace);
  // The totals take about as long as the rest, and share nothing with it.
  const bool is_large = trace.host().calls.size() > 10'000;
  auto totals = std::async(is_large ? std::launch::async : std::launch::deferred,
                           [&] { add_totals(work.totals, trace, places); });
  std::vector<Steps> loops = measure_steps(trace, places, with_gaps, window);
  const Nanoseconds settled_at = end_of_warm_up(loops);
  BurstPricer pricer(trace, places);
  const std::uint64_t earlier_launches = work.progress.launches();
  std::map<BurstGroup*, Burst> last_of_each;
  const auto add_burst = [&](Burst& burst) {
    if (leads_stage) {
      work.progress.add(burst);
    }
    collector.add_extent(burst);
    collector.add_submits(burst, trace.host().names, places, settled_at);
    if (judged && !(burst.waited_for && judged->holds(burst.begin) && burst.end <= judged->end)) {
      return;
    }
    const auto times = is_traced ? gpu_times_of(burst, with_gaps) : std::nullopt;
    BurstGroup& group = collector.add_burst(burst, times, places);
    if (collector.add_settled(group, burst, settled_at) && times && times->closed_graph_time == 0) {
      add_costs(group.costs, pricer.price_of(burst).costs);
    }
    last_of_each[&group] = std::move(burst);
  };
  for_each_burst(trace, {}, add_burst, settled_at);
  for (const auto& [group, burst] : last_of_each) {
    group->lanes = lanes_of(burst);
    group->place = places.of(burst);
  }
  const Nanoseconds began = time_at_work(trace.host()).begin;
  if (leads_stage) {
    collector.add_loops(std::move(loops), {began, stage->ended});
    work.most_launches = std::max(work.most_launches, work.progress.launches() - earlier_launches);
    work.in_last_waits = time_in_last_waits(trace.host());
  } else {
    const auto joined = std::ranges::lower_bound(stages, began, {}, &Stage::ended);
    collector.add_side_loops(std::move(loops), joined - stages.begin());
  }
  totals.get();
}

}  // namespace

Trace link_to_witness(const Timeline& witnessed, const ProcessTrace& traced, bool is_cut) {
  return traced.source == format::Source::profiler
             ? Trace(witnessed, traced.timeline,
                     transformed(witnessed.calls, &HostCall::correlation))
             : link_by_order(witnessed, traced.timeline, is_cut || traced.cut_short());
}

const ProcessTrace* recorder_beside(const ProcessTrace& witness, const Program& program) {
  const auto found = std::ranges::find_if(program.recorder_traces, [&](auto* recorder) {
    return recorder->pid == witness.pid && recorder->opened >= witness.opened &&
           recorder->opened <= witness.timeline.calls.back().end &&
           recorder->timeline.can_tell.operation_times;
  });
  return found == program.recorder_traces.end() ? nullptr : *found;
}

std::vector<WitnessedProcess> witnessed_processes(const Program& program, bool is_cut) {
  std::vector<WitnessedProcess> processes;
  for (const ProcessTrace* witness : program.witness_traces) {
    if (const Timeline& host = witness->timeline; !host.calls.empty()) {
      const ProcessTrace* const recorder = recorder_beside(*witness, program);
      processes.push_back(
          {witness, recorder,
           recorder == nullptr ? Trace(host) : link_to_witness(host, *recorder, is_cut)});
    }
  }
  return processes;
}

GpuWork gpu_work_of(const Program& program, std::optional<Window> judged,
                    const std::optional<Collection>& window) {
  WorkCollector collector(judged);
  const std::vector<Stage> stages = stages_of(program);
  std::uint64_t submits = 0;
  for (const Stage& stage : stages) {
    submits += submits_in(stage.busiest->timeline);
  }
  collector.work().progress = SubmitProgress(submits);
  std::vector<WitnessedProcess> processes = witnessed_processes(program, judged.has_value());
  std::ranges::stable_sort(processes, {},
                           [](auto& each) { return each.witness->timeline.calls.front().begin; });
  for (const WitnessedProcess& process : processes) {
    add_process(collector, process, judged, window, stages);
  }
  return std::move(collector).finish();
}

GpuWork gpu_work_of(Trace trace, Window judged) {
  WorkCollector collector(judged);
  collector.work().progress = SubmitProgress(submits_in(trace.host()));
  const Stage only;
  add_process(collector, {.trace = std::move(trace)}, judged, std::nullopt, {&only, 1});
  return std::move(collector).finish();
}

}  // namespace cuperturb
