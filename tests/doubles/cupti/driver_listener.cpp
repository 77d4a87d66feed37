// Follows the driver double's calls, and makes callbacks and records of them.
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "tests/doubles/cupti/activity_queue.hpp"
#include "tests/doubles/cupti/faults.hpp"
#include "tests/doubles/cupti/records.hpp"
#include "tests/doubles/cupti/subscription.hpp"
#include "tests/doubles/driver/simulated_gpu.hpp"

namespace cuperturb::doubles::cupti {
namespace {

/// Host memory from cuMemHostAlloc. Freed memory is not forgotten.
class PinnedMemory {
 public:
  void add(const void* begin, std::uintptr_t bytes) {
    const std::scoped_lock lock(mutex_);
    bytes_at_[reinterpret_cast<std::uintptr_t>(begin)] = bytes;
  }

  bool holds(const void* pointer) {
    const std::scoped_lock lock(mutex_);
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const auto block = bytes_at_.lower_bound(address);
    return block != bytes_at_.end() && address - block->first < block->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::uintptr_t, std::uintptr_t, std::greater<>> bytes_at_;
};

PinnedMemory& pinned_memory = *new PinnedMemory;
std::atomic<int> open_captures = 0;

thread_local bool in_subscriber = false;
thread_local const SimulatedCall* current_call = nullptr;
thread_local std::uint64_t call_start = 0;
thread_local std::vector<SimulatedOperation> graph_nodes;

void report_call(const SimulatedCall& call, CUpti_ApiCallbackSite site) {
  CUresult result = CUDA_SUCCESS;  // The hooks do not tell.
  CUpti_CallbackData data{};
  data.callbackSite = site;
  data.functionName = call.name;
  data.functionReturnValue = &result;
  data.correlationId = call.correlation;
  in_subscriber = true;
  call_subscriber(CUPTI_CB_DOMAIN_DRIVER_API, driver_call_id(call.name), &data);
  in_subscriber = false;
}

void have_fatal_error() {
  activity_queue().disable_all();
#if CUPTI_API_VERSION >= 20
  CUpti_StateData state{};
  state.notification = {CUPTI_ERROR_OUT_OF_MEMORY, "out of device memory"};
  call_subscriber(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR, &state);
#endif
}

void let_another_client_take_over() {
  activity_queue().register_client(
      [](std::uint8_t** buffer, std::size_t* /*bytes*/, std::size_t* /*most*/) {
        *buffer = nullptr;
      },
      [](CUcontext, std::uint32_t, std::uint8_t*, std::size_t, std::size_t) {});
}

const Stream* stream_behind(const void* handle) {
  const bool is_default =
      handle == nullptr || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
  return is_default ? nullptr : static_cast<const Stream*>(handle);
}

void record_effects(std::string_view name, const SimulatedCall& call) {
  const auto wait = [&](CUpti_ActivitySynchronizationType type, const void* handle) {
    const Stream* const stream = stream_behind(handle);
    record_wait(type, stream != nullptr ? stream->id : ~0U, call, call_start);
  };
  if (name == "cuInit" && !setting("FAKE_CUPTI_SAMPLES").empty()) {
    record_samples();
  } else if (name == "cuDevicePrimaryCtxRetain") {
    record_device_and_context();
  } else if (name == "cuModuleLoadData") {
    record_instrumentation(call_start);
  } else if (name == "cuMemHostAlloc") {
    pinned_memory.add(*static_cast<void**>(call.arguments[0]),
                      reinterpret_cast<std::uintptr_t>(call.arguments[1]));
  } else if (name == "cuStreamCreate") {
    const Stream* const stream = stream_behind(*static_cast<void**>(call.arguments[0]));
    record_stream(stream->id, stream->blocking);
  } else if (name.starts_with("cuStreamBeginCapture")) {
    ++open_captures;
  } else if (name.starts_with("cuStreamEndCapture")) {
    --open_captures;
  } else if (name.starts_with("cuCtxSynchronize")) {
    wait(CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_CONTEXT_SYNCHRONIZE, nullptr);
  } else if (name.starts_with("cuStreamSynchronize")) {
    wait(CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_SYNCHRONIZE, call.arguments[0]);
  } else if (name.starts_with("cuStreamWaitEvent")) {
    wait(CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT, call.arguments[0]);
  } else if (name == "cuEventSynchronize") {
    wait(CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_EVENT_SYNCHRONIZE, nullptr);
  }
}

void on_call_entered(const SimulatedCall& call) {
  static const std::string_view fatal_at = setting("FAKE_CUPTI_FATAL_AT");
  static const std::string_view takeover_at = setting("FAKE_CUPTI_TAKEOVER_AT");
  const std::string_view name = call.name;
  if (in_subscriber) {
    require_of_client(open_captures == 0 || !name.starts_with("cuCtxSynchronize"),
                      "no wait for the context during a capture");
    return;
  }
  if (name == fatal_at) {
    have_fatal_error();
  } else if (name == takeover_at) {
    let_another_client_take_over();
  }
  current_call = &call;
  call_start = now_ticks();
  report_call(call, CUPTI_API_ENTER);
}

void on_call_leaving(const SimulatedCall& call) {
  if (in_subscriber) {
    return;
  }
  if (std::string_view(call.name).starts_with("cuGraphLaunch") && !graph_nodes.empty()) {
    record_whole_graph(graph_nodes);
    graph_nodes.clear();
  }
  record_effects(call.name, call);
  record_call(driver_call_id(call.name), call, call_start);
  report_call(call, CUPTI_API_EXIT);
}

bool touches_pageable_memory(const SimulatedOperation& operation) {
  const bool to_host = operation.direction == format::CopyDirection::to_host;
  const bool from_host = operation.direction == format::CopyDirection::to_device;
  return (to_host || from_host) && operation.graph_id == 0 &&
         !pinned_memory.holds(current_call->arguments[to_host ? 0 : 1]);
}

void on_operation_scheduled(const SimulatedOperation& operation) {
  if (operation.graph_id != 0 && activity_queue().is_enabled(CUPTI_ACTIVITY_KIND_GRAPH_TRACE)) {
    graph_nodes.push_back(operation);
  } else {
    record_operation(operation, touches_pageable_memory(operation));
  }
}

}  // namespace

void listen_to_driver() {
  static constexpr DriverObserver observer{on_call_entered, on_call_leaving,
                                           on_operation_scheduled};
  fake_driver_observe(&observer);
}

}  // namespace cuperturb::doubles::cupti
