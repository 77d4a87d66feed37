// Where the time of some steps went.
#include <algorithm>
#include <map>
#include <set>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/steps.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

/// Polls that failed count, since the thread did nothing else meanwhile.
bool waits_for_gpu(const HostCall& call) {
  return (is_wait(call) || call.kind == CallKind::release) && !call.has(format::call_nested) &&
         !call.has(format::call_by_tool);
}

bool blocks_thread(const HostCall& call) {
  return is_wait(call) && is_programs_own(call) && !call.has(format::call_query);
}

/// Visits each submit with whether the driver's queue could be full.
template <typename Visit>
void for_each_submit(const std::vector<HostCall>& calls, Visit visit) {
  std::size_t since_wait = 0;
  for (const HostCall& call : calls) {
    if (is_made_submit(call)) {
      visit(call, ++since_wait > thresholds.unhindered_submits);
    }
    since_wait = blocks_thread(call) ? 0 : since_wait;
  }
}

template <typename Item>
std::span<const Item> those_in(std::span<const Item> items, Window time, auto moment) {
  return {std::ranges::lower_bound(items, time.begin, {}, moment),
          std::ranges::lower_bound(items, time.end, {}, moment)};
}

}  // namespace

StepTimer::StepTimer(const Trace& trace, bool timeline_has_gaps)
    : trace_(trace), has_gaps_(timeline_has_gaps), held_(trace.host().calls.size()) {
  const std::vector<HostCall>& calls = trace.host().calls;
  std::map<CallKind, std::vector<double>> free_launches;
  std::set<std::uint32_t> launching_threads;
  for_each_submit(calls, [&](const HostCall& call, bool is_hindered) {
    if (is_launch(call)) {
      launching_threads.insert(call.thread);
    }
    if (is_launch(call) && !is_hindered) {
      free_launches[call.kind].push_back(static_cast<double>(call.duration()));
    }
  });
  // A launch that finds the queue full, and a copy to pageable memory, wait inside their calls.
  const auto longest = [&free_launches](CallKind kind) {
    return std::max(
        thresholds.telling_kernel,
        static_cast<Nanoseconds>(thresholds.held_call_factor * median(free_launches[kind])));
  };
  const Nanoseconds longest_call = longest(CallKind::kernel_launch);
  const Nanoseconds longest_graph_launch = std::max(longest_call, longest(CallKind::graph_launch));
  for_each_submit(calls, [&](const HostCall& call, bool is_hindered) {
    if (is_hindered || !is_launch(call)) {
      held_[&call - calls.data()] =
          call.duration() -
          (call.kind == CallKind::graph_launch ? longest_graph_launch : longest_call);
    }
  });
  for (const HostCall& call : calls) {
    if (waits_for_gpu(call) && launching_threads.contains(call.thread)) {
      held_[&call - calls.data()] = call.duration();
    }
  }

  std::map<std::uint32_t, Nanoseconds> waited;
  for (const HostProbe& probe : trace.host().host_probes) {
    Nanoseconds& before = waited.try_emplace(probe.thread, probe.cpu_wait).first->second;
    cpu_waits_.push_back(
        std::max<Nanoseconds>(0, probe.cpu_wait - std::exchange(before, probe.cpu_wait)));
  }
  // One that was interrupted in all its pieces says nothing of the host's speed.
  longest_probe_ =
      3 * median_of(trace.host().host_probes, [](auto& probe) { return probe.length; });
}

std::span<const HostCall> StepTimer::calls_in(Window time) const {
  return those_in<HostCall>(trace_.host().calls, time, &HostCall::begin);
}

HostTimes StepTimer::host_times_in(Window step) const {
  Nanoseconds waiting = 0;
  Nanoseconds pausing = 0;
  Nanoseconds counted_until = step.begin;
  bool follows_wait = false;
  HostTimes times{.span = static_cast<double>(step.length())};
  const HostCall* unawaited = nullptr;
  for (const HostCall& call : calls_in(step)) {
    if (is_made_submit(call)) {
      times.stream_changes += unawaited != nullptr && unawaited->stream != call.stream ? 1 : 0;
      unawaited = &call;
    } else if (unawaited != nullptr && blocks_thread(call) &&
               (call.kind != CallKind::stream_wait || call.stream == unawaited->stream)) {
      unawaited = nullptr;
    }
    const Nanoseconds held = held_[&call - trace_.host().calls.data()];
    if (follows_wait && (held > 0 || is_made_submit(call))) {
      pausing += std::max<Nanoseconds>(0, call.begin - counted_until);
      counted_until = std::max(counted_until, call.begin);
      follows_wait = !is_made_submit(call);
    }
    if (held > 0) {
      waiting += Window{call.end - held, call.end}.shared_with({counted_until, step.end});
      counted_until = std::max(counted_until, call.end);
      follows_wait |= blocks_thread(call);
      times.waits += blocks_thread(call) ? 1 : 0;
    }
    times.in_launches +=
        is_launch(call) && is_made_submit(call) ? static_cast<double>(call.duration()) : 0;
  }
  pausing += follows_wait ? std::max<Nanoseconds>(0, step.end - counted_until) : 0;
  times.waiting = static_cast<double>(waiting);
  times.launching = static_cast<double>(step.length() - waiting - pausing);
  times.in_any_launch = std::min(times.in_launches, times.span);
  return times;
}

bool StepTimer::runs_ahead_in(Window time) const {
  const auto calls = calls_in({time.begin, Window::all_time().end});
  const auto wait = std::ranges::find_if(calls, [](const HostCall& call) {
    return is_wait(call) && is_programs_own(call) && call.returned;
  });
  if (wait == calls.end()) {
    // Nothing shows the backlog, but the driver's queue limits it.
    const auto submits = std::ranges::count_if(calls_in(time), is_made_submit);
    return trace_.gpu() == nullptr &&
           thresholds.queue_depth > thresholds.backlog_share * static_cast<double>(submits);
  }
  return wait->begin >= time.end &&
         host_times_in({time.end, wait->end}).waiting >
             thresholds.backlog_share * static_cast<double>(time.length());
}

Burst StepTimer::as_a_burst(std::span<const Window> steps) const {
  Burst burst{.begin = steps.front().begin, .end = steps.back().end, .submits = {}, .unlinked = {}};
  Window on_gpu{Window::all_time().end, burst.end};
  for (const Window& step : steps) {
    for (const HostCall& call : calls_in(step)) {
      if (is_made_submit(call)) {
        for (const Operation* work :
             burst.submits.emplace_back(Submit{&call, trace_.work_of(call)}).operations) {
          on_gpu = {std::min(on_gpu.begin, work->start), std::max(on_gpu.end, work->end)};
        }
      }
    }
  }
  on_gpu.begin = on_gpu.begin < on_gpu.end ? on_gpu.begin : burst.begin;
  const Operations orphans = those_in(trace_.orphans(), on_gpu, &Operation::start);
  burst.unlinked.assign(orphans.begin(), orphans.end());
  return burst;
}

void StepTimer::add_probes(StepSums& sums, Window time) const {
  const std::vector<HostProbe>& probes = trace_.host().host_probes;
  for (const HostProbe& probe : those_in<HostProbe>(probes, time, &HostProbe::time)) {
    sums.probes.add(std::min(static_cast<double>(probe.length), longest_probe_));
    sums.cpu_wait_ns += static_cast<double>(cpu_waits_[&probe - probes.data()]);
  }
}

StepSums StepTimer::sums_in(std::span<const Window> steps) const {
  StepSums sums{.steps = static_cast<double>(steps.size())};
  for (const Window& step : steps) {
    sums.host.add(host_times_in(step));
    add_probes(sums, step);
  }
  const Burst all = as_a_burst(steps);
  sums.effort.time = sums.host.span;
  std::vector<double> launches;
  for (const Submit& submit : all.submits) {
    sums.effort.add_launch(*submit.call);
    sums.host_functions += submit.call->kind == CallKind::host_function ? 1 : 0;
    if (submit.is_launch()) {
      launches.push_back(static_cast<double>(submit.call->duration()));
    }
  }
  if (!launches.empty()) {
    sums.quick_launches.add(sums.steps * quantile(std::move(launches), quickest_fifth), sums.steps);
  }
  if (const auto gpu = trace_.gpu() != nullptr ? gpu_times_of(all, has_gaps_) : std::nullopt) {
    sums.gpu = *gpu;
    sums.steps_on_gpu = sums.steps;
    // Without a wait, work may stand behind a backlog, and outlasts the step's span.
    sums.gpu.held_back_known &= sums.host.waits >= sums.steps;
    sums.gpu.has_parallel_paths = false;
  }
  return sums;
}

}  // namespace cuperturb
