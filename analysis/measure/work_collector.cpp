#include <algorithm>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "analysis/measure/steps.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

void add_to_group(BurstGroup& group, const Burst& burst, const std::optional<GpuTimes>& gpu) {
  group.records_events |= burst.records_events;
  group.has_a_thread_for_each_stream |= burst.has_a_thread_for_each_stream;
  for (const Submit& submit : burst.submits) {
    group.launches += submit.is_launch() && !submit.first_use ? 1 : 0;
    group.launches_kernels |= submit.call->kind == CallKind::kernel_launch;
    group.work.insert(submit.work);
  }
  if (gpu) {
    ++group.count_on_gpu;
    group.gpu.add(*gpu);
  }
}

void add_call_sample(CallSamples& samples, const Submit& submit, const NameTable& names) {
  const HostCall& call = *submit.call;
  if (samples.calls.empty()) {
    samples.summary = {call.kind, names[call.kernel != 0 ? call.kernel : call.api]};
  }
  samples.calls.push_back(static_cast<double>(call.duration()));
  if (!submit.operations.empty()) {
    const Window work{submit.operations.front()->start, submit.work_end()};
    samples.work.push_back(static_cast<double>(work.length()));
    samples.late += outlasts(call, work) ? 1 : 0;
  }
}

SubmitCalls reduce(CallSamples samples) {
  SubmitCalls calls = std::move(samples.summary);
  calls.call_ns = quantile(samples.calls, quickest_fifth);
  calls.slow_call_ns = samples.calls.size() < 5 ? 0 : quantile(samples.calls, 1 - quickest_fifth);
  if (!samples.work.empty()) {
    calls.late_share = samples.late / static_cast<double>(samples.work.size());
    calls.work_ns = quantile(std::move(samples.work), quickest_fifth);
  }
  return calls;
}

}  // namespace

void WorkCollector::add_extent(const Burst& burst) {
  work_.first_submit = has_extent_ ? std::min(work_.first_submit, burst.begin) : burst.begin;
  work_.last_submit = std::max(work_.last_submit, burst.submitted);
  work_.last_wait = std::max(work_.last_wait, burst.end);
  has_extent_ = true;
}

void WorkCollector::add_submits(const Burst& burst, const NameTable& names, const Places& places,
                                Nanoseconds settled_at) {
  for (const Submit& submit : burst.submits) {
    if (SubmittedWork& work = work_.submitted[submit.work]; ++work.times == 1) {
      work.place = places.of(*submit.call);
    }
    if (!submit.operations.empty() &&
        submit.operations.front()->start < submit.call->begin - thresholds.impossible_lead) {
      ++work_.work_before_its_call;
    }
    work_.whole_content += submit.work;
    work_.launches += submit.is_launch() ? 1 : 0;
    const bool is_async_copy = submit.call->kind == CallKind::copy && !is_wait(*submit.call);
    if ((submit.is_launch() || is_async_copy) && submit.unhindered && !submit.first_use &&
        (!judged_ || judged_->holds(submit.call->begin))) {
      add_call_sample(samples_[submit.work], submit, names);
      samples_[submit.work].summary.after_warm_up |= submit.call->begin >= settled_at;
    }
  }
}

BurstGroup& WorkCollector::add_span(const Burst& burst, const Places& places) {
  BurstGroup& group = work_.bursts[burst.key()];
  const HostTimes times = host_times_of(burst);
  for (BurstGroup* total : {&group, &work_.whole}) {
    ++total->count;
    total->host.add(times);
  }
  const auto at_the_end = places.ranges_of(*burst.submits.back().call);
  for (const std::string* range : places.ranges_of(*burst.submits.front().call)) {
    if (std::ranges::find(at_the_end, range) != at_the_end.end()) {
      group.in_range[*range].push_back(group.spans.size());
    }
  }
  group.spans.push_back(static_cast<float>(burst.end - burst.begin));
  return group;
}

BurstGroup& WorkCollector::add_burst(const Burst& burst, std::optional<GpuTimes> gpu,
                                     const Places& places) {
  if (gpu && !burst.waited_for) {
    // Its work outlasts its span, so comparing the two would suggest overlap.
    gpu->has_parallel_paths = false;
  }
  BurstGroup& group = add_span(burst, places);
  add_to_group(group, burst, gpu);
  add_to_group(work_.whole, burst, gpu);
  return group;
}

bool WorkCollector::add_settled(BurstGroup& group, Burst& burst, Nanoseconds settled_at) {
  if (!drop_submits_before(burst, settled_at)) {
    return false;
  }
  for (BurstGroup* total : {&group, &work_.whole}) {
    total->settled.add(static_cast<double>(burst.end - burst.begin),
                       static_cast<double>(burst.submits.size()));
  }
  return true;
}

void WorkCollector::add_loops(std::vector<Steps> loops, Window at_work) {
  if (loops.empty()) {
    longest_without_loop_ = std::max(longest_without_loop_, at_work.length());
  } else {
    work_.warm_ups.push_back({end_of_stage_, end_of_warm_up(loops)});
  }
  for (Steps& loop : loops) {
    loop.stage = work_.stages;
    work_.loops.push_back(std::move(loop));
  }
  ++work_.stages;
  end_of_stage_ = at_work.end;
}

void WorkCollector::add_side_loops(std::vector<Steps> loops, std::size_t stage) {
  for (Steps& loop : loops) {
    loop.stage = stage;
    loop.is_side_loop = true;
    work_.side_loops.push_back(std::move(loop));
  }
}

/// A loop can lead its own process, and be nothing beside the others. In a batch of many programs,
/// none has the step of the whole.
void WorkCollector::drop_minor_loops() {
  std::vector<Steps>& loops = work_.loops;
  std::ranges::stable_sort(loops, std::greater{}, &Steps::settled_ns);
  const double longest =
      std::max(loops.front().settled_ns(), static_cast<double>(longest_without_loop_));
  std::erase_if(loops, [longest](const Steps& loop) {
    return loop.settled_ns() < thresholds.minor_loop * longest;
  });
  loops.resize(work_.warm_ups.size() > most_loops ? 0 : std::min(loops.size(), most_loops));
  if (loops.empty()) {
    work_.warm_ups.clear();
  }
}

GpuWork WorkCollector::finish() && {
  if (work_.stages > 1 && !work_.loops.empty()) {
    drop_minor_loops();
  }
  for (Window& warm_up : work_.warm_ups) {
    warm_up = {std::max(warm_up.begin, work_.first_submit),
               std::max(warm_up.end, work_.first_submit)};
  }
  for (auto& [signature, samples] : samples_) {
    work_.calls[signature] = reduce(std::move(samples));
  }
  work_.whole.count_on_gpu = !work_.empty() && work_.whole.count_on_gpu == work_.whole.count;
  work_.whole.count = 1;
  return std::move(work_);
}

}  // namespace cuperturb
