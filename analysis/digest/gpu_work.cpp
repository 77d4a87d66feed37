#include "analysis/digest/gpu_work.hpp"

#include <algorithm>

#include "analysis/digest/outstanding_work.hpp"
#include "analysis/digest/trace_health.hpp"
#include "analysis/statistics/decision.hpp"

namespace cuperturb {
namespace {

struct CallSamples {
  CallKind kind = CallKind::other;
  std::string name;
  std::vector<double> calls;
  std::vector<double> work;
  double returned_after_work = 0;
};

/// The recorder's trace of the process image that `witness` watched.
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

void add_to_group(BurstGroup& group, const Burst& burst, const std::optional<GpuTimes>& gpu) {
  ++group.count;
  group.host.add(host_times_of(burst));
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

void add_span(BurstGroup& group, const Burst& burst, const Places& places) {
  const auto at_the_end = places.ranges_of(*burst.submits.back().call);
  for (const std::string* range : places.ranges_of(*burst.submits.front().call)) {
    if (std::find(at_the_end.begin(), at_the_end.end(), range) != at_the_end.end()) {
      group.in_range[*range].push_back(group.spans.size());
    }
  }
  group.spans.push_back(static_cast<float>(burst.end - burst.begin));
}

void add_tolls(BurstGroup& group, const Scene& scene) {
  for (const auto& [kind, toll] : tolls_in(scene)) {
    add_toll(group.tolls[kind], toll);
  }
}

void add_call_sample(CallSamples& samples, const Submit& submit, const NameTable& names) {
  const HostCall& call = *submit.call;
  if (samples.calls.empty()) {
    samples.kind = call.kind;
    samples.name = names[call.kernel != 0 ? call.kernel : call.api];
  }
  samples.calls.push_back(static_cast<double>(call.duration()));
  if (!submit.operations.empty()) {
    Nanoseconds end = 0;
    for (const Operation* operation : submit.operations) {
      end = std::max(end, operation->end);
    }
    const Nanoseconds duration = end - submit.operations.front()->start;
    samples.work.push_back(static_cast<double>(duration));
    // Half the work's length as slack absorbs the error between the two clocks.
    samples.returned_after_work += call.end > end - duration / 2 ? 1 : 0;
  }
}

SubmitCalls reduce(CallSamples samples) {
  constexpr double quickest_fifth = 0.2;
  SubmitCalls calls{samples.kind,
                    std::move(samples.name),
                    quantile(samples.calls, quickest_fifth),
                    samples.calls.size() < 5 ? 0 : quantile(samples.calls, 1 - quickest_fifth),
                    {},
                    {}};
  if (!samples.work.empty()) {
    calls.share_returning_after_work =
        samples.returned_after_work / static_cast<double>(samples.work.size());
    calls.work_ns = quantile(std::move(samples.work), quickest_fifth);
  }
  return calls;
}

class GpuWorkCollector {
 public:
  explicit GpuWorkCollector(std::optional<Window> judged) : judged_(judged) {}

  void add_process(const ProcessTrace& witness, const ProcessTrace* recorder, bool is_busiest) {
    std::vector<Burst> bursts = find_bursts(witness.timeline);
    if (is_busiest) {
      work_.progress = SubmitProgress(bursts);
    }
    const bool with_gaps =
        recorder != nullptr && (has_gaps(*recorder) || recorder->timeline.untimed_operations > 0);
    if (recorder != nullptr) {
      const LaunchCounts counts =
          link_operations(bursts, recorder->timeline, recorder->cut_short() || judged_);
      work_.kernel_launches.witnessed += counts.witnessed;
      work_.kernel_launches.recorded += counts.recorded;
    }
    const Timeline* const traced = recorder != nullptr ? &recorder->timeline : nullptr;
    const Places places(witness.timeline, traced, bursts);
    enter_process(work_.ledger, witness.timeline, traced, bursts, places);
    std::map<BurstKey, const Burst*> last_of_each;
    for (const Burst& burst : bursts) {
      add_submits(burst, witness.timeline.names, places);
      if (judged_ &&
          !(burst.waited_for && judged_->holds(burst.begin) && burst.end <= judged_->end)) {
        continue;
      }
      const BurstKey key{burst.content, std::any_of(burst.submits.begin(), burst.submits.end(),
                                                    [](auto& submit) { return submit.first_use; })};
      const auto times = traced != nullptr ? gpu_times_of(burst, with_gaps) : std::nullopt;
      add_burst(key, burst, times);
      add_span(work_.bursts[key], burst, places);
      if (times) {
        add_tolls(work_.bursts[key], Scene(burst, witness.timeline, *traced, places));
      }
      last_of_each[key] = &burst;
    }
    for (const auto& [key, burst] : last_of_each) {
      work_.bursts[key].lanes = lanes_of(*burst);
      work_.bursts[key].place = places.of(*burst);
    }
  }

  GpuWork finish() && {
    for (auto& [signature, samples] : samples_) {
      work_.calls[signature] = reduce(std::move(samples));
    }
    work_.whole.count_on_gpu = !work_.empty() && work_.whole.count_on_gpu == work_.whole.count;
    work_.whole.count = 1;
    return std::move(work_);
  }

 private:
  void add_burst(const BurstKey& key, const Burst& burst, std::optional<GpuTimes> gpu) {
    if (gpu && !burst.waited_for) {
      // Its work outlasts its span, so comparing the two would suggest overlap.
      gpu->has_parallel_paths = false;
    }
    add_to_group(work_.bursts[key], burst, gpu);
    add_to_group(work_.whole, burst, gpu);
  }

  void add_submits(const Burst& burst, const NameTable& names, const Places& places) {
    work_.first_submit = work_.empty() ? burst.begin : std::min(work_.first_submit, burst.begin);
    work_.last_submit = std::max(work_.last_submit, burst.submitted);
    work_.last_wait = std::max(work_.last_wait, burst.end);
    for (const Submit& submit : burst.submits) {
      if (SubmittedWork& work = work_.submitted[submit.work]; ++work.times == 1) {
        work.place = places.of(*submit.call);
      }
      // Far beyond the usual difference between the two clocks.
      constexpr Nanoseconds impossible_lead = 200 * microsecond;
      if (!submit.operations.empty() &&
          submit.operations.front()->start < submit.call->begin - impossible_lead) {
        ++work_.work_before_its_call;
      }
      work_.whole_content += submit.work;
      work_.launches += submit.is_launch() ? 1 : 0;
      const bool is_async_copy = submit.call->kind == CallKind::copy && !is_wait(*submit.call);
      if ((submit.is_launch() || is_async_copy) && submit.unhindered && !submit.first_use &&
          (!judged_ || judged_->holds(submit.call->begin))) {
        add_call_sample(samples_[submit.work], submit, names);
      }
    }
  }

  std::optional<Window> judged_;
  GpuWork work_;
  std::map<Signature, CallSamples> samples_;
};

}  // namespace

GpuWork gpu_work_of(const Program& program, std::optional<Window> judged) {
  GpuWorkCollector collector(judged);
  const ProcessTrace* const busiest = busiest_process(program);
  for (const ProcessTrace* witness : program.witness_traces) {
    if (!witness->timeline.calls.empty()) {
      collector.add_process(*witness, gpu_trace_for(*witness, program), witness == busiest);
    }
  }
  return std::move(collector).finish();
}

}  // namespace cuperturb
