#include "tests/doubles/cupti/records.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <string_view>

#include "tests/doubles/cupti/activity_queue.hpp"
#include "tests/doubles/cupti/faults.hpp"

namespace cuperturb::doubles::cupti {
namespace {

std::atomic<bool> system_thread_ids = false;

std::uint32_t thread_id() {
  return static_cast<std::uint32_t>(system_thread_ids ? gettid() : pthread_self());
}

template <typename Record>
void add_work(Record record, CUpti_ActivityKind kind, const SimulatedOperation& operation) {
  record.kind = kind;
  record.streamId = operation.stream_id;
  record.correlationId = operation.correlation;
  record.graphId = operation.graph_id;
  const bool waits =
      operation.name != nullptr && std::string_view(operation.name).ends_with("_wait");
  activity_queue().add(record, {to_ticks(operation.start_ns), to_ticks(operation.end_ns),
                                offsetof(Record, start), waits});
}

void record_kernel(const SimulatedOperation& operation) {
  static std::atomic<std::int64_t> still_to_drop = number_setting("FAKE_CUPTI_DROP", 0);
  if (still_to_drop-- > 0) {
    ++activity_queue().dropped;
    return;
  }
  if (std::string_view(operation.name).ends_with("_signal")) {
    activity_queue().signal(to_ticks(operation.start_ns));
  }
  CUpti_ActivityKernel9 kernel{};
  kernel.name = operation.name;
  kernel.gridX = static_cast<std::int32_t>(operation.blocks);
  kernel.blockX = static_cast<std::int32_t>(operation.threads_per_block);
  kernel.gridY = kernel.gridZ = kernel.blockY = kernel.blockZ = 1;
  kernel.registersPerThread = 16;
  kernel.staticSharedMemory = 1024;
  kernel.dynamicSharedMemory = 1;
  add_work(kernel, CUPTI_ACTIVITY_KIND_KERNEL, operation);
  add_work(kernel, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, operation);
}

void record_copy(const SimulatedOperation& operation, bool pageable) {
  const std::uint8_t host =
      pageable ? CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE : CUPTI_ACTIVITY_MEMORY_KIND_PINNED;
  CUpti_ActivityMemcpy5 copy{};
  copy.bytes = operation.bytes;
  copy.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOD;
  copy.srcKind = copy.dstKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE;
  if (operation.direction == format::CopyDirection::to_device) {
    copy.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_HTOD;
    copy.srcKind = host;
  } else if (operation.direction == format::CopyDirection::to_host) {
    copy.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH;
    copy.dstKind = host;
  }
  add_work(copy, CUPTI_ACTIVITY_KIND_MEMCPY, operation);
}

void add_call(CUpti_ActivityKind kind, CUpti_CallbackId id, std::uint32_t correlation,
              std::uint64_t start) {
  CUpti_ActivityAPI call{};
  call.kind = kind;
  call.cbid = id;
  call.start = start;
  call.end = now_ticks();
  call.threadId = thread_id();
  call.correlationId = correlation;
  activity_queue().add(call);
}

}  // namespace

void use_system_thread_ids() {
  system_thread_ids = true;
}

void record_operation(const SimulatedOperation& operation, bool pageable) {
  if (operation.kind == format::OperationKind::kernel) {
    record_kernel(operation);
  } else if (operation.kind == format::OperationKind::copy) {
    record_copy(operation, pageable);
  } else {
    CUpti_ActivityMemset4 fill{};
    fill.bytes = operation.bytes;
    add_work(fill, CUPTI_ACTIVITY_KIND_MEMSET, operation);
  }
}

void record_whole_graph(const std::vector<SimulatedOperation>& nodes) {
  SimulatedOperation whole = nodes.front();
  whole.name = nullptr;
  for (const SimulatedOperation& node : nodes) {
    whole.start_ns = std::min(whole.start_ns, node.start_ns);
    whole.end_ns = std::max(whole.end_ns, node.end_ns);
  }
  add_work(CUpti_ActivityGraphTrace{}, CUPTI_ACTIVITY_KIND_GRAPH_TRACE, whole);
}

void record_call(CUpti_CallbackId id, const SimulatedCall& call, std::uint64_t start) {
  add_call(CUPTI_ACTIVITY_KIND_DRIVER, id, call.correlation, start);
}

void record_wait(CUpti_ActivitySynchronizationType type, std::uint32_t stream,
                 const SimulatedCall& call, std::uint64_t start) {
  CUpti_ActivitySynchronization wait{};
  wait.kind = CUPTI_ACTIVITY_KIND_SYNCHRONIZATION;
  wait.type = type;
  wait.start = start;
  wait.end = now_ticks();
  wait.streamId = stream;
  wait.correlationId = call.correlation;
  activity_queue().add(wait);
}

void record_marker(CUpti_ActivityFlag edge, std::uint32_t id, const char* text) {
  CUpti_ActivityMarker2 marker{};
  marker.kind = CUPTI_ACTIVITY_KIND_MARKER;
  marker.flags = edge;
  marker.timestamp = now_ticks();
  marker.id = id;
  marker.objectKind = CUPTI_ACTIVITY_OBJECT_THREAD;
  marker.objectId.pt.threadId = thread_id();
  marker.name = text;
  activity_queue().add(marker);
}

void record_instrumentation(std::uint64_t start) {
  CUpti_ActivityOverhead overhead{};
  overhead.kind = CUPTI_ACTIVITY_KIND_OVERHEAD;
  overhead.overheadKind = CUPTI_ACTIVITY_OVERHEAD_CUPTI_INSTRUMENTATION;
  overhead.objectKind = CUPTI_ACTIVITY_OBJECT_THREAD;
  overhead.objectId.pt.threadId = thread_id();
  overhead.start = start;
  overhead.end = now_ticks();
  activity_queue().add(overhead);
}

void record_device_and_context() {
  CUpti_ActivityDevice4 device{};
  device.kind = CUPTI_ACTIVITY_KIND_DEVICE;
  device.name = "Simulated GPU";
  // 32 blocks on each of 32: the driver double is full at 1,024 blocks.
  device.numMultiprocessors = 32;
  device.maxBlocksPerMultiprocessor = 32;
  device.maxWarpsPerMultiprocessor = 64;
  device.maxRegistersPerMultiprocessor = 65536;
  device.maxSharedMemoryPerMultiprocessor = 233472;
  device.numMemcpyEngines = 3;
  activity_queue().add(device);

  CUpti_ActivityContext context{};
  context.kind = CUPTI_ACTIVITY_KIND_CONTEXT;
  context.nullStreamId = 1;
  activity_queue().add(context);
}

void record_stream(std::uint32_t stream, bool blocking) {
  CUpti_ActivityStream record{};
  record.kind = CUPTI_ACTIVITY_KIND_STREAM;
  record.streamId = stream;
  record.flag = blocking ? CUPTI_ACTIVITY_STREAM_CREATE_FLAG_DEFAULT
                         : CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NON_BLOCKING;
  activity_queue().add(record);
}

void record_samples() {
  CUpti_ActivityMemcpyPtoP4 copy{};
  copy.kind = CUPTI_ACTIVITY_KIND_MEMCPY2;
  copy.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_PTOP;
  copy.bytes = 512;
  copy.deviceId = 1;
  copy.correlationId = 1;
  copy.start = now_ticks();
  copy.end = now_ticks();
  activity_queue().add(copy);
  add_call(CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000, 1,
           now_ticks());
}

}  // namespace cuperturb::doubles::cupti
