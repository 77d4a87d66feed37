#include "tests/analysis/script/scripted_process.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "cuperturb/environment.hpp"

namespace cuperturb::testing {
namespace {

constexpr Nanoseconds run_start = 1000 * second;
constexpr Nanoseconds time_to_exec = 2 * millisecond;
constexpr Nanoseconds quick_call = 1 * microsecond;
/// From the end of work to the return of the call that waits for it.
constexpr Nanoseconds wake_up = 3 * microsecond;
constexpr Nanoseconds time_to_load = 30 * microsecond;
constexpr Stream first_graph_stream = 1000;

bool fills_gpu(const Operation& work) {
  return work.kind == OperationKind::kernel &&
         format::blocks_in(work.amount) >= 8 * std::uint64_t{scripted_multiprocessors};
}

Nanoseconds stretched(Nanoseconds duration, double factor) {
  return std::llround(static_cast<double>(duration) * factor);
}

ProcessTrace trace_of(const std::string& executable, Nanoseconds opened) {
  ProcessTrace trace;
  trace.pid = scripted_pid;
  trace.parent_pid = 1;
  trace.executable = executable;
  trace.arguments = {executable};
  trace.opened = opened;
  return trace;
}

}  // namespace

ScriptedProcess::ScriptedProcess(const Conditions& conditions, std::uint64_t seed)
    : conditions_(conditions),
      random_(seed),
      handle_base_((seed + 1) << 20U),
      kernel_stretch_(jittered(conditions.kernel_stretch)),
      host_stretch_(jittered(conditions.host_stretch)),
      call_stretch_(jittered(1)),
      gpu_(conditions),
      witness_(trace_of(scripted_command.front(), run_start + time_to_exec)) {
  const CpuSet allowed =
      CpuSet::from_list(conditions.pinned_to.empty() ? all_scripted_cpus : conditions.pinned_to);
  threads_[scripted_pid] = {witness_.opened, allowed};
  witness_.threads.push_back({witness_.opened, scripted_pid, 0, "", 0, allowed});
  witness_.timeline.can_tell = {.streams = true, .launch_shapes = true, .host_calls = true};
}

double ScriptedProcess::jittered(double factor) {
  return factor * (1 + conditions_.jitter * (pick(2001) - 1000) / 1000);
}

std::uint64_t ScriptedProcess::handle_of(Stream stream) {
  if (stream == default_stream) {
    recorded_.stream_kinds[stream] = StreamKind::legacy_default;
    return format::legacy_stream;
  }
  if (!recorded_.stream_kinds.contains(stream)) {
    create_stream(stream, StreamKind::blocking);
  }
  return handle_base_ + stream;
}

void ScriptedProcess::create_stream(Stream stream, StreamKind kind) {
  recorded_.stream_kinds[stream] = kind;
  HostCall& creation = call(CallKind::stream_create, "cuStreamCreate", 0);
  creation.stream = handle_base_ + stream;
  if (kind == StreamKind::non_blocking) {
    creation.amount = 1;
    gpu_.make_non_blocking(stream);
  }
}

HostCall& ScriptedProcess::call(CallKind kind, const std::string& api, Nanoseconds duration) {
  const Nanoseconds begin = now();
  now() += duration;
  Timeline& timeline = witness_.timeline;
  return timeline.calls.emplace_back(HostCall{.begin = begin,
                                              .end = now(),
                                              .thread = thread_,
                                              .api = timeline.names.intern(api),
                                              .kind = kind});
}

void ScriptedProcess::lengthen_last_call(Nanoseconds extra) {
  witness_.timeline.calls.back().end = now() += extra;
}

HostCall& ScriptedProcess::call_until(CallKind kind, const std::string& api,
                                      Nanoseconds earliest_end) {
  return call(kind, api, std::max(quick_call, earliest_end - now()));
}

Operation ScriptedProcess::operation_for(const Kernel& kernel, Stream stream) {
  return {.end = stretched(kernel.duration, kernel_stretch_),
          .amount = format::launch_shape(kernel.blocks, kernel.threads),
          .stream = stream,
          .name = recorded_.names.intern(kernel.name),
          .registers_per_thread = 32,
          .communicates = is_communication(kernel.name)};
}

HostCall& ScriptedProcess::submit(Operation work, const std::string& api, bool blocks,
                                  Nanoseconds head_start) {
  const std::uint64_t stream = handle_of(work.stream);
  Nanoseconds queued =
      std::max(now() + stretched(conditions_.launch_cost, call_stretch_), gpu_.next_free_slot());
  if (conditions_.loads_lazily && work.name != 0 && loaded_.insert(work.name).second) {
    queued = std::max(queued, gpu_.done_with_all()) + time_to_load;
    recorded_.overheads.push_back(
        {now(), queued, thread_, recorded_.names.intern("lazy function loading")});
  }
  work.start += queued;
  work.end += queued;
  gpu_.schedule(work, fills_gpu(work), head_start);
  operations_by_call_time_.insert({now(), {recorded_.operations.size()}});
  recorded_.operations.push_back(work);

  const CallKind kind = work.kind == OperationKind::copy ? CallKind::copy : CallKind::kernel_launch;
  HostCall& made = call_until(kind, api, blocks ? work.end + wake_up : queued);
  made.stream = stream;
  made.amount = work.amount;
  return made;
}

void ScriptedProcess::launch(Stream stream, const Kernel& kernel) {
  HostCall& made = submit(operation_for(kernel, stream), "cuLaunchKernel",
                          conditions_.launches_block, kernel.head_start);
  made.kernel = witness_.timeline.names.intern(kernel.name);
  made.subject = handle_base_ + made.kernel;
}

void ScriptedProcess::launch_graph(Stream stream, const std::vector<Kernel>& branches) {
  const std::uint64_t handle = handle_of(stream);
  const Nanoseconds queued = now() + stretched(conditions_.launch_cost, call_stretch_);
  const Nanoseconds start = std::max(queued, gpu_.done_with(stream));
  std::vector<std::size_t> nodes;
  for (const Kernel& kernel : branches) {
    Operation node = operation_for(kernel, first_graph_stream + static_cast<Stream>(nodes.size()));
    node.in_graph = true;
    node.start += start;
    node.end += start;
    gpu_.make_non_blocking(node.stream);
    gpu_.schedule(node, fills_gpu(node));
    gpu_.hold_until(stream, node.end);
    nodes.push_back(recorded_.operations.size());
    recorded_.operations.push_back(node);
  }
  operations_by_call_time_.emplace(now(), nodes);
  HostCall& made = call_until(CallKind::graph_launch, "cuGraphLaunch", queued);
  made.stream = handle;
  made.subject = handle_base_ - branches.size();
}

void ScriptedProcess::copy_async(Stream stream, const Copy& copy) {
  submit({.end = copy.duration,
          .amount = copy.bytes,
          .stream = stream,
          .kind = OperationKind::copy,
          .direction = copy.direction,
          .pageable = copy.pageable},
         "cuMemcpyAsync", copy.pageable || conditions_.copies_block);
}

void ScriptedProcess::copy_and_wait(const Copy& copy) {
  copy_async(default_stream, copy);
  HostCall& made = witness_.timeline.calls.back();
  made.api = witness_.timeline.names.intern("cuMemcpy");
  made.flags = format::call_synchronous;
  made.end = now() = recorded_.operations.back().end + wake_up;
}

void ScriptedProcess::record_event(int event, Stream stream) {
  const std::uint64_t handle = handle_of(stream);
  events_[event] = gpu_.record_event(stream);
  HostCall& made = call(CallKind::event_record, "cuEventRecord", quick_call);
  made.stream = handle;
  made.subject = handle_base_ + event;
}

void ScriptedProcess::make_stream_wait(Stream stream, int event) {
  const std::uint64_t handle = handle_of(stream);
  gpu_.hold_until(stream, events_.at(event));
  HostCall& made = call(CallKind::stream_wait_event, "cuStreamWaitEvent", quick_call);
  made.stream = handle;
  made.subject = handle_base_ + event;
}

void ScriptedProcess::wait_for_event(int event) {
  call_until(CallKind::event_wait, "cuEventSynchronize", events_.at(event) + wake_up).subject =
      handle_base_ + event;
}

void ScriptedProcess::wait_for_stream(Stream stream) {
  const std::uint64_t handle = handle_of(stream);
  call_until(CallKind::stream_wait, "cuStreamSynchronize", gpu_.done_with(stream) + wake_up)
      .stream = handle;
}

void ScriptedProcess::wait_for_all() {
  call_until(CallKind::context_wait, "cuCtxSynchronize", gpu_.done_with_all() + wake_up);
}

void ScriptedProcess::free_memory() {
  call_until(CallKind::release, "cuMemFree", gpu_.done_with_all() + wake_up);
}

void ScriptedProcess::compute(Nanoseconds duration) {
  now() += stretched(duration, host_stretch_);
}

void ScriptedProcess::wait_for_cpu(Nanoseconds duration) {
  now() += duration;
  threads_.at(thread_).cpu_wait += duration;
}

void ScriptedProcess::probe_host(Nanoseconds length) {
  witness_.timeline.host_probes.push_back({now(), length, threads_.at(thread_).cpu_wait, thread_});
}

void ScriptedProcess::in_range(const std::string& name, const Script& body) {
  const std::size_t index = recorded_.ranges.size();
  const std::uint32_t owner = thread_;
  recorded_.ranges.push_back({now(), 0, owner, recorded_.names.intern(name)});
  body(*this);
  recorded_.ranges[index].end = threads_.at(owner).now;
}

std::uint32_t ScriptedProcess::start_thread(const std::string& module,
                                            std::uint64_t routine_offset) {
  const std::uint32_t id = threads_.rbegin()->first + 1;
  const Thread& started = threads_[id] = {now(), threads_.at(thread_).allowed};
  witness_.threads.push_back({started.now, id, thread_, module, routine_offset, started.allowed});
  return id;
}

void ScriptedProcess::set_affinity(const std::string& cpus, const std::string& setter) {
  Thread& thread = threads_.at(thread_);
  thread.now += quick_call;
  thread.allowed = CpuSet::from_list(cpus);
  witness_.affinity_changes.push_back({thread.now, thread_, setter, thread.allowed});
}

void ScriptedProcess::hang(Nanoseconds timeout) {
  call(CallKind::context_wait, "cuCtxSynchronize", 0).returned = false;
  now() = std::max(now(), run_start + timeout);
  supervision_.ending = Ending::timed_out;
}

void ScriptedProcess::crash(int signal) {
  supervision_.ending = Ending::signalled;
  supervision_.code = signal;
}

/// No scripted thread sleeps: it runs, or waits for a CPU.
void ScriptedProcess::add_samples() {
  supervision_.gpu = {.near_cpus = CpuSet::from_list(conditions_.cpus_near_gpu)};
  SampledProcess process{scripted_pid,
                         1,
                         witness_.opened,
                         supervision_.root_ended,
                         {{witness_.opened, scripted_command}},
                         {}};
  for (const ThreadStart& start : witness_.threads) {
    const Thread& thread = threads_.at(start.thread);
    process.threads.push_back({start.thread,
                               "app",
                               start.time,
                               thread.now,
                               thread.now - start.time - thread.cpu_wait,
                               {},
                               {},
                               {{start.time, thread.allowed}},
                               thread.cpu_wait});
  }
  supervision_.processes = {process};
}

void ScriptedProcess::add_recorder_trace(Run& run) {
  std::uint32_t correlation = 0;
  for (const auto& [time, indices] : operations_by_call_time_) {
    ++correlation;
    for (const std::size_t index : indices) {
      recorded_.operations[index].correlation = correlation;
    }
  }
  std::stable_sort(recorded_.ranges.begin(), recorded_.ranges.end(),
                   [](const NamedSpan& a, const NamedSpan& b) { return a.begin < b.begin; });
  std::stable_sort(recorded_.operations.begin(), recorded_.operations.end(),
                   [](const Operation& a, const Operation& b) { return a.start < b.start; });
  recorded_.can_tell = {.operations = true,
                        .operation_times = true,
                        .streams = true,
                        .memory_kinds = true,
                        .launch_shapes = true,
                        .correlation = true};
  recorded_.devices = {{0, "Scripted GPU", scripted_multiprocessors, 64, 32, 65536, 233472, 2}};

  ProcessTrace trace = trace_of(scripted_command.front(), run.traces.back().opened);
  trace.source = format::Source::recorder;
  trace.closed = run.traces.back().closed;
  trace.notices = {{format::NoticeCode::attached, environment::mode::kernels}};
  trace.timeline = std::move(recorded_);
  run.traces.push_back(std::move(trace));
}

Run ScriptedProcess::finish() && {
  Nanoseconds end = gpu_.done_with_all();
  for (const auto& [id, thread] : threads_) {
    end = std::max(end, thread.now);
  }
  end += quick_call;
  supervision_.root_pid = scripted_pid;
  supervision_.started = run_start;
  supervision_.root_ended = supervision_.all_ended = end;
  supervision_.longest_sampling_gap = 10 * millisecond;
  if (supervision_.ending == Ending::exited) {
    witness_.closed = end;
  }
  const auto by_time = [](const auto& a, const auto& b) { return a.time < b.time; };
  std::stable_sort(witness_.threads.begin(), witness_.threads.end(), by_time);
  std::stable_sort(witness_.affinity_changes.begin(), witness_.affinity_changes.end(), by_time);
  std::stable_sort(witness_.timeline.calls.begin(), witness_.timeline.calls.end(),
                   [](const HostCall& a, const HostCall& b) { return a.begin < b.begin; });
  if (!conditions_.cpus_near_gpu.empty()) {
    add_samples();
  }

  Run run{supervision_, {}, {}};
  if (!conditions_.pinned_to.empty()) {
    run.traces.push_back(trace_of("taskset", run_start));
    run.traces.back().affinity_changes = {{run_start + quick_call, scripted_pid, "taskset",
                                           CpuSet::from_list(conditions_.pinned_to)}};
  }
  const bool uses_cuda = !witness_.timeline.calls.empty();
  run.traces.push_back(std::move(witness_));
  if (conditions_.recorded && uses_cuda) {
    add_recorder_trace(run);
  }
  return run;
}

Run run_script(const Script& script, const Conditions& conditions, std::uint64_t seed) {
  ScriptedProcess process(conditions, seed);
  script(process);
  return std::move(process).finish();
}

ProcessTrace& witness_trace(Run& run) {
  return *std::find_if(run.traces.rbegin(), run.traces.rend(), [](const ProcessTrace& trace) {
    return trace.source == format::Source::witness;
  });
}

ProcessTrace& recorder_trace(Run& run) {
  if (run.traces.back().source != format::Source::recorder) {
    throw std::logic_error("the run was not recorded");
  }
  return run.traces.back();
}

}  // namespace cuperturb::testing
