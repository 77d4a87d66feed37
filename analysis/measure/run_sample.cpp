// From one run to its Sample.
#include <algorithm>

#include "analysis/measure/gpu_work.hpp"
#include "analysis/measure/program.hpp"

namespace cuperturb {
namespace {

/// A call that failed counts: it is often why the program gave up.
bool is_made_by_program(const HostCall& call) {
  return !call.has(format::call_nested) && !call.has(format::call_by_tool);
}

Message describe_call(const Timeline& timeline, const HostCall& call) {
  const Message name{call.has(format::call_failed) ? Reason::failed_call : Reason::quoted,
                     timeline.names[call.api]};
  const auto first = std::make_reverse_iterator(timeline.calls.data());
  const auto launch = std::find_if(std::make_reverse_iterator(&call + 1), first, [](auto& each) {
    return each.kernel != 0 && is_made_by_program(each);
  });
  return launch == first ? name
                         : Message{&*launch == &call ? Reason::launching : Reason::after_launching,
                                   name, timeline.names[launch->kernel]};
}

/// The latest driver call of any of the program's processes, with that process's last kernel.
Message last_call_of(const Program& program) {
  Message described;
  Nanoseconds latest = 0;
  for (const ProcessTrace* trace : program.witness_traces) {
    const auto& calls = trace->timeline.calls;
    const auto last = std::find_if(calls.rbegin(), calls.rend(), is_made_by_program);
    if (last != calls.rend() && last->begin >= latest) {
      latest = last->begin;
      described = describe_call(trace->timeline, *last);
    }
  }
  return described;
}

/// The same for the first call that never returned.
Message unfinished_call_of(const Program& program) {
  for (const ProcessTrace* trace : program.witness_traces) {
    for (const HostCall& call : trace->timeline.calls) {
      if (!call.returned && is_programs_own(call)) {
        return describe_call(trace->timeline, call);
      }
    }
  }
  return {};
}

// Keeps the error of a sampled start within a twentieth of the time measured.
constexpr Nanoseconds samples_for_a_timing = 20;

void add_times(Sample& sample, const Supervision& supervision, const Program& program) {
  sample.process_ns = static_cast<double>(supervision.all_ended - supervision.started);
  sample.cpu_ns = static_cast<double>(supervision.cpu_time);
  sample.peak_memory_bytes = static_cast<double>(supervision.peak_memory_bytes);
  if (program.presence == Presence::unseen) {
    return;
  }
  const Nanoseconds length = program.ended - program.began;
  if (program.presence == Presence::witnessed ||
      length >= samples_for_a_timing * supervision.longest_sampling_gap) {
    sample.program_ns = static_cast<double>(length);
  }
  const bool by_work = !sample.gpu.empty();
  sample.before_program_ns = static_cast<double>(
      (by_work ? sample.gpu.first_submit : program.began) - supervision.started);
  sample.after_program_ns =
      static_cast<double>(supervision.all_ended - (by_work ? sample.gpu.last_wait : program.ended) -
                          supervision.traced.value_or(Window{}).length());
  Nanoseconds ended = sample.ending != Ending::stopped ? supervision.root_ended
                      : supervision.measured           ? supervision.measured->end
                                                       : program.ended;
  if (sample.ended_by_profiler && sample.collection) {
    ended = std::min(ended, sample.collection->during.end);
  }
  sample.since_last_submit_ns =
      static_cast<double>(ended - (by_work ? sample.gpu.last_submit : supervision.started));
}

/// A probe outside the profiler's window says nothing about the profiler. Of many inside, only the
/// middle ones count: the edges are uncertain, and rare accidents must not add up to a verdict.
std::vector<CanaryProbe> probes_that_count(std::vector<CanaryProbe> probes, Window during) {
  constexpr std::ptrdiff_t most = 12;  // Six of each pattern, as in a baseline.
  std::erase_if(probes, [during](const CanaryProbe& probe) { return !during.holds(probe.time); });
  const std::ptrdiff_t kept = std::min(std::ssize(probes), most);
  const auto first = probes.begin() + (std::ssize(probes) - kept) / 2;
  return {first, first + kept};
}

void add_witness_trace(Sample& sample, const ProcessTrace& trace) {
  sample.uses_cuda |= !trace.timeline.calls.empty();
  sample.witness_complete &= !has_gaps(trace);
  const Notice* const driver = trace.find_notice(format::NoticeCode::driver_loaded);
  const Notice* const path = trace.find_notice(format::NoticeCode::driver_path);
  if (driver != nullptr && path != nullptr) {
    sample.loaded_drivers.emplace(path->text, driver->text);
  }
  if (const auto& collection = sample.collection) {
    const Window during{collection->tracing_began.value_or(collection->during.begin),
                        collection->during.end};
    append(sample.canary_probes, probes_that_count(trace.canary_probes, during));
  }
}

void add_loaded_versions(Sample& sample, const Run& run) {
  for (const ProcessTrace& trace : run.traces) {
    if (const Notice* driver = trace.find_notice(format::NoticeCode::driver_loaded)) {
      sample.loaded_versions["driver.libcuda"] = driver->text;
    }
    if (const Notice* cupti = trace.find_notice(format::NoticeCode::cupti_loaded)) {
      sample.loaded_versions["cupti"] = cupti->text;
    }
  }
}

/// What the profiler's window did to a run. It is found before the run is cut into slices.
struct Coverage {
  std::optional<Collection> collection;
  bool ended_program = false;
};

Coverage coverage_of(const Run& run, const std::vector<std::string>& command,
                     const ProfilerWindow& window) {
  const Program program = find_program(run, command);
  const auto collection = find_collection(run, program, window);
  return {collection, window.ends_program && collection &&
                          was_ended_by_profiler(run, program, window, *collection)};
}

void add_gpu_work(Sample& sample, const Program& program, const Coverage& coverage) {
  sample.collection = coverage.collection;
  sample.ended_by_profiler = coverage.ended_program;
  sample.ending = coverage.ended_program ? Ending::stopped : sample.ending;
  const Window during = sample.collection ? sample.collection->during : Window::all_time();
  const bool has_window = during.begin > program.began || during.end < program.ended;
  sample.is_partial = sample.ending == Ending::stopped || has_window;
  sample.gpu = gpu_work_of(program, sample.is_partial ? std::optional(during) : std::nullopt,
                           has_window ? sample.collection : std::nullopt);
  std::vector<Window> pauses;
  for (const Stage& stage : stages_of(program)) {
    append(pauses, stage.busiest->timeline.canary_pauses);
  }
  sample.canary_pauses = TimeSet(std::move(pauses));
  if (const ProcessTrace* busiest = busiest_process(program)) {
    sample.host_probe_ns =
        median_of(busiest->timeline.host_probes, [](auto& probe) { return probe.length; });
  }
}

void add_warnings(Sample& sample, const Run& run, const Program& program) {
  sample.warnings = quotations(run.unreadable);
  for (const std::string& reason : run.supervision.unkept_profiles) {
    sample.warnings.emplace_back(Reason::profile_not_kept, reason);
  }
  if (run.supervision.leftovers_ended > 0) {
    sample.warnings.emplace_back(Reason::leftovers_ended);
  }
  for (const auto* traces : {&program.witness_traces, &program.recorder_traces}) {
    for (const ProcessTrace* trace : *traces) {
      append(sample.warnings, trace_warnings(*trace, sample.ending == Ending::stopped));
    }
  }
  const GpuWork& work = sample.gpu;
  if (work.recorded_launches < work.witnessed_launches && sample.recorder_attached &&
      !sample.is_partial && sample.succeeded()) {
    sample.warnings.emplace_back(Reason::recorder_lacks_kernels,
                                 work.witnessed_launches - work.recorded_launches);
  }
  if (work.work_before_its_call > 0) {
    sample.warnings.emplace_back(Reason::recorder_clock_off, work.work_before_its_call);
  }
}

Sample measure_counted_part(const Run& run, const std::vector<std::string>& command,
                            const Coverage& coverage) {
  const Program program = find_program(run, command);
  Sample sample;
  sample.ending = run.supervision.ending;
  sample.code = run.supervision.code;
  sample.presence = program.presence;
  sample.program_exit_status = program.exit_status;
  sample.may_hide_a_process = may_hide_a_process(run);
  sample.gpu_condition = run.supervision.gpu;
  add_gpu_work(sample, program, coverage);
  sample.masks = thread_masks_of(run, program);
  sample.cpus = cpu_supply_of(program, run.supervision);
  sample.processes = processes_of(run, program, sample);
  sample.memory = memory_of(run, program, sample.gpu);
  sample.signs = signs_of(run, program);
  sample.output = run.output;
  sample.has_lost_traces = run.has_lost_traces;
  add_times(sample, run.supervision, program);

  sample.witness_complete = program.presence == Presence::witnessed &&
                            !program.partly_unwitnessed && run.unreadable.empty();
  for (const ProcessTrace* trace : program.witness_traces) {
    add_witness_trace(sample, *trace);
    sample.is_root |= trace->pid == run.supervision.root_pid;
  }
  for (const ProcessTrace* trace : program.recorder_traces) {
    sample.recorder_attached |= trace->source == format::Source::recorder &&
                                trace->find_notice(format::NoticeCode::attached) != nullptr &&
                                !gave_up(*trace);
    const Timeline& timeline = trace->timeline;
    for (const Device& device : timeline.devices) {
      if (!timeline.operations.empty() && device.id == timeline.operations.front().device) {
        sample.gpu_name = device.name;
      }
    }
  }
  sample.unfinished_call = unfinished_call_of(program);
  sample.last_call = sample.succeeded() ? Message{} : last_call_of(program);
  add_loaded_versions(sample, run);
  add_warnings(sample, run, program);
  return sample;
}

/// A process that fails did so in the first part that it did not finish. Where that is not certain,
/// the run counts for no part, like an interrupted one.
void share_out_failure(std::vector<Sample>& parts, std::size_t finished) {
  for (std::size_t index = 0; index < parts.size() && parts.size() > 1; ++index) {
    if (finished == parts.size() || index > finished) {
      parts[index].warnings.emplace_back(Reason::failed_in_other_part, parts[index].outcome());
      parts[index].ending = Ending::interrupted;
    } else if (index < finished) {
      parts[index].ending = Ending::exited;
      parts[index].code = 0;
      parts[index].processes = {};
    }
  }
}

}  // namespace

Run slice_of(Run run, Window window) {
  if (const auto& traced = run.supervision.traced; traced && window.end <= traced->begin) {
    std::erase_if(run.traces, [](auto& trace) { return trace.source == format::Source::recorder; });
  }
  for (ProcessTrace& trace : run.traces) {
    Timeline& timeline = trace.timeline;
    for (std::vector<HostCall>* calls : {&timeline.calls, &timeline.waits}) {
      std::erase_if(*calls, [window](const HostCall& call) { return !window.holds(call.begin); });
      for (HostCall& call : *calls) {
        if (call.end > window.end) {
          call.end = call.begin;
          call.returned = false;
        }
      }
    }
    std::erase_if(timeline.operations,
                  [window](const Operation& operation) { return !window.holds(operation.start); });
    std::erase_if(timeline.host_probes,
                  [window](const HostProbe& probe) { return !window.holds(probe.time); });
    std::erase_if(trace.threads, [window](auto& thread) { return thread.time >= window.end; });
    std::erase_if(trace.gpu_memory, [window](auto& memory) { return !window.holds(memory.time); });
    std::erase_if(trace.affinity_changes,
                  [window](auto& change) { return change.time >= window.end; });
  }
  for (SampledProcess& process : run.supervision.processes) {
    std::erase_if(process.threads, [window](const SampledThread& thread) {
      return thread.first_seen >= window.end || thread.last_seen < window.begin;
    });
    std::erase_if(process.peak_memory,
                  [window](auto& memory) { return memory.time >= window.end; });
    for (SampledThread& thread : process.threads) {
      std::erase_if(thread.masks, [window](auto& mask) { return mask.time >= window.end; });
    }
  }
  return run;
}

Run traced_end_of(Run run) {
  const Window traced = run.supervision.traced.value();
  std::map<std::uint32_t, Nanoseconds> attached;
  for (const ProcessTrace& trace : run.traces) {
    if (trace.source == format::Source::recorder) {
      attached[trace.pid] = trace.opened;
    }
  }
  for (ProcessTrace& trace : run.traces) {
    const Nanoseconds from = attached.contains(trace.pid) ? attached[trace.pid] : traced.end;
    std::erase_if(trace.timeline.calls, [from](const HostCall& call) { return call.begin < from; });
  }
  run.supervision.measured = traced;
  return slice_of(std::move(run), traced);
}

std::vector<Sample> measure_parts(const Run& run, const Experiment& experiment,
                                  const ProfilerWindow& profiler_window,
                                  const std::map<std::string, Window>& windows) {
  const Coverage coverage = coverage_of(run, experiment.command, profiler_window);
  std::vector<Sample> parts;
  std::size_t finished = 0;
  for (const std::string& part : experiment.parts) {
    const bool is_finished = windows.contains(part);
    const Window window = is_finished ? windows.at(part) : Window{};
    finished += is_finished ? 1 : 0;
    Coverage own = coverage;
    if (is_finished && own.collection &&
        (own.collection->during.end <= window.begin ||
         own.collection->during.begin >= window.end)) {
      own.collection.reset();
    }
    parts.push_back(measure_counted_part(slice_of(run, window), experiment.command, own));
    parts.back().witness_complete &= is_finished;
  }
  if (!parts.front().succeeded() && parts.front().ending != Ending::interrupted) {
    share_out_failure(parts, finished);
  }
  return parts;
}

Sample measure_run(const Run& run, const std::vector<std::string>& command,
                   const ProfilerWindow& window) {
  const auto& measured = run.supervision.measured;
  const Coverage coverage = coverage_of(run, command, window);
  Sample sample = measured ? measure_counted_part(slice_of(run, *measured), command, coverage)
                           : measure_counted_part(run, command, coverage);
  if (run.supervision.traced) {
    Sample& end =
        sample.traced_end.emplace_back(measure_counted_part(traced_end_of(run), command, coverage));
    end.arm.role = Role::reference;
    end.is_traced_end = true;
    // Its loops are to be matched with those of runs that also hold the earlier stages.
    const Window earlier{measured.value_or(Window{}).begin, end.gpu.first_submit};
    const auto missed =
        std::ranges::count_if(stages_of(find_program(run, command)),
                              [earlier](const Stage& stage) { return earlier.holds(stage.ended); });
    for (std::vector<Steps>* loops : {&end.gpu.loops, &end.gpu.side_loops}) {
      for (Steps& loop : *loops) {
        loop.stage += missed;
      }
    }
  }
  return sample;
}

}  // namespace cuperturb
