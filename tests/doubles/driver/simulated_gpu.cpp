#include "tests/doubles/driver/simulated_gpu.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <string_view>
#include <thread>

namespace cuperturb::doubles {
namespace {

std::uint64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool variable_is(const char* name, std::string_view value) {
  const char* const text = std::getenv(name);
  return text != nullptr && text == value;
}

}  // namespace

SimulatedGpu& SimulatedGpu::instance() {
  static auto* const only = new SimulatedGpu;
  return *only;
}

SimulatedGpu::SimulatedGpu()
    : serializes_kernels_(variable_is("FAKE_DRIVER_SERIALIZE", "kernels")),
      serializes_events_(variable_is("FAKE_DRIVER_SERIALIZE", "events")),
      blocks_launches_(variable_is("CUDA_LAUNCH_BLOCKING", "1")) {
  add_stream(true);
}

CUstream SimulatedGpu::create_stream(bool blocking) {
  const std::scoped_lock lock(mutex_);
  return reinterpret_cast<CUstream>(&add_stream(blocking));
}

void SimulatedGpu::submit(const ObservedCall& call, CUstream handle, const Work& work) {
  std::unique_lock lock(mutex_);
  Stream& stream = stream_of(handle);
  if (Graph* const graph = stream.end.capture) {
    graph->nodes.push_back({work, stream.end.last_nodes});
    stream.end.last_nodes = {graph->nodes.size() - 1};
    return;
  }
  const SimulatedOperation operation = schedule(work, stream, ready_time(stream));
  lock.unlock();
  call.announce(operation);
  if (blocks_launches_ && operation.kind == format::OperationKind::kernel) {
    wait_until(operation.end_ns);
  }
}

void SimulatedGpu::launch(const ObservedCall& call, CUstream handle, const Graph& graph) {
  std::vector<SimulatedOperation> operations;
  {
    const std::scoped_lock lock(mutex_);
    Stream& stream = stream_of(handle);
    const std::uint64_t launch_ns = ready_time(stream);
    for (const Graph::Node& node : graph.nodes) {
      std::uint64_t ready_ns = launch_ns;
      for (const std::size_t earlier : node.after) {
        ready_ns = std::max(ready_ns, operations[earlier].end_ns);
      }
      operations.push_back(schedule(node.work, stream, ready_ns));
      operations.back().graph_id = graph.id;
    }
  }
  for (const SimulatedOperation& operation : operations) {
    call.announce(operation);
  }
  if (blocks_launches_) {
    wait_until(end_of(handle));
  }
}

void SimulatedGpu::record(Position& event, CUstream handle) {
  const std::scoped_lock lock(mutex_);
  const Stream& stream = stream_of(handle);
  event = stream.end;
  event.reached_ns = ready_time(stream);
  if (serializes_events_) {
    last_event_ns_ = event.reached_ns;
  }
}

void SimulatedGpu::order_after(const Position& event, CUstream handle) {
  const std::scoped_lock lock(mutex_);
  Position& end = stream_of(handle).end;
  if (event.capture == nullptr) {
    end.reached_ns = std::max(end.reached_ns, event.reached_ns);
    return;
  }
  end.capture = event.capture;
  end.last_nodes.insert(end.last_nodes.end(), event.last_nodes.begin(), event.last_nodes.end());
}

CUresult SimulatedGpu::begin_capture(CUstream handle) {
  const std::scoped_lock lock(mutex_);
  Stream& stream = stream_of(handle);
  if (&stream == &streams_.front() || stream.end.capture != nullptr) {
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  }
  stream.end.capture = new Graph{++graph_count_, {}};
  return CUDA_SUCCESS;
}

Graph* SimulatedGpu::end_capture(CUstream handle) {
  const std::scoped_lock lock(mutex_);
  Graph* const graph = stream_of(handle).end.capture;
  for (Stream& stream : streams_) {
    if (stream.end.capture == graph) {
      stream.end = {stream.end.reached_ns, nullptr, {}};
    }
  }
  return graph;
}

bool SimulatedGpu::is_capturing(CUstream handle) {
  const std::scoped_lock lock(mutex_);
  return stream_of(handle).end.capture != nullptr;
}

std::uint64_t SimulatedGpu::end_of(CUstream handle) {
  const std::scoped_lock lock(mutex_);
  return ready_time(stream_of(handle));
}

std::uint64_t SimulatedGpu::end_of(const Position& event) {
  const std::scoped_lock lock(mutex_);
  return event.reached_ns;
}

std::uint64_t SimulatedGpu::end_of_all_work() {
  const std::scoped_lock lock(mutex_);
  std::uint64_t end_ns = 0;
  for (const Stream& stream : streams_) {
    end_ns = std::max(end_ns, stream.end.reached_ns);
  }
  return end_ns;
}

bool SimulatedGpu::has_reached(std::uint64_t time_ns) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t now = now_ns();
  std::erase_if(waiting_kernels_, [now](const WaitingKernel& kernel) {
    if (kernel.end_ns <= now) {
      kernel.rendezvous->outcome = Rendezvous::timed_out;
    }
    return kernel.end_ns <= now;
  });
  return time_ns <= now;
}

void SimulatedGpu::wait_until(std::uint64_t time_ns) {
  constexpr std::uint64_t oversleep_ns = 150'000;  // The last stretch is spun, to end on time.
  if (const std::uint64_t now = now_ns(); time_ns > now + oversleep_ns) {
    std::this_thread::sleep_for(std::chrono::nanoseconds(time_ns - now - oversleep_ns));
  }
  while (!has_reached(time_ns)) {
  }
}

Stream& SimulatedGpu::add_stream(bool blocking) {
  const auto id = static_cast<std::uint32_t>(streams_.size() + 1);
  return streams_.emplace_back(Stream{id, blocking, {}, 0});
}

Stream& SimulatedGpu::stream_of(CUstream handle) {
  if (handle == nullptr || handle == CU_STREAM_LEGACY) {
    return streams_.front();
  }
  if (handle == CU_STREAM_PER_THREAD) {
    thread_local Stream& own = add_stream(true);
    return own;
  }
  return *reinterpret_cast<Stream*>(handle);
}

std::uint64_t SimulatedGpu::ready_time(const Stream& stream) {
  const Stream& legacy = streams_.front();
  std::uint64_t ready_ns = std::max({now_ns(), stream.end.reached_ns, last_event_ns_});
  if (&stream == &legacy) {
    for (const Stream& other : streams_) {
      ready_ns = std::max(ready_ns, other.blocking ? other.end.reached_ns : 0);
    }
  }
  return std::max(ready_ns, stream.blocking ? legacy.end.reached_ns : 0);
}

SimulatedOperation SimulatedGpu::schedule(const Work& work, Stream& stream,
                                          std::uint64_t ready_ns) {
  SimulatedOperation operation = work.operation;
  const bool is_kernel = operation.kind == format::OperationKind::kernel;
  std::uint64_t& engine_free_ns = engine_free_ns_.at(static_cast<std::size_t>(operation.direction));
  operation.stream_id = stream.id;
  operation.start_ns =
      is_kernel ? start_of_kernel(work, ready_ns) : std::max(ready_ns, engine_free_ns);
  operation.end_ns = operation.start_ns + work.duration_ns;

  std::uint64_t& resource_free_ns = is_kernel ? stream.kernels_end_ns : engine_free_ns;
  resource_free_ns = std::max(resource_free_ns, operation.end_ns);
  stream.end.reached_ns = std::max(stream.end.reached_ns, operation.end_ns);
  if (work.awaits != nullptr) {
    waiting_kernels_.push_back({work.awaits, &stream, operation.end_ns});
  }
  if (work.signals != nullptr) {
    release_waiters(*work.signals, operation.start_ns);
  }
  return operation;
}

std::uint64_t SimulatedGpu::start_of_kernel(const Work& work, std::uint64_t ready_ns) {
  const bool fills_gpu = work.operation.blocks >= gpu_filling_blocks;
  std::uint64_t start_ns = std::max(ready_ns, gpu_full_until_ns_);
  if (fills_gpu || serializes_kernels_) {
    for (const Stream& stream : streams_) {
      start_ns = std::max(start_ns, stream.kernels_end_ns);
    }
  }
  if (fills_gpu) {
    gpu_full_until_ns_ = start_ns + work.duration_ns;
  }
  return start_ns;
}

/// A waiting kernel was given its whole deadline; this takes the rest back.
void SimulatedGpu::release_waiters(Rendezvous& rendezvous, std::uint64_t time_ns) {
  rendezvous.flag = 1;
  std::erase_if(waiting_kernels_, [&](const WaitingKernel& kernel) {
    if (kernel.rendezvous != &rendezvous || kernel.end_ns <= time_ns) {
      return false;
    }
    rendezvous.outcome = Rendezvous::saw_flag;
    if (kernel.stream->end.reached_ns == kernel.end_ns) {
      kernel.stream->end.reached_ns = time_ns;
      kernel.stream->kernels_end_ns = time_ns;
    }
    return true;
  });
}

}  // namespace cuperturb::doubles

void fake_driver_serialize_kernels(bool serialize) {
  cuperturb::doubles::gpu().serialize_kernels(serialize);
}
