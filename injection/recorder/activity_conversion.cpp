#include "injection/recorder/activity_conversion.hpp"

#include <array>
#include <cstdint>

namespace cuperturb::recorder {
namespace {

// CUPTI always emits its newest layouts, which have so far only grown at the end. Each is read
// through the oldest struct that has the fields needed, so one build serves CUDA 11.8 to 13.
template <typename Layout>
const Layout& as(const CUpti_Activity& activity) {
  return reinterpret_cast<const Layout&>(activity);
}

std::string_view text_of(const char* text) {
  return text != nullptr ? text : "";
}

template <typename Layout>
format::OperationRecord operation_of(const Layout& activity, format::OperationKind kind) {
  format::OperationRecord record{};
  record.operation = kind;
  record.device = static_cast<std::uint8_t>(activity.deviceId);
  record.start = activity.start;
  record.end = activity.end;
  record.stream = activity.streamId;
  record.correlation = activity.correlationId;
  if (activity.graphId != 0 && kind != format::OperationKind::graph) {
    record.flags |= format::operation_in_graph;
  }
  return record;
}

std::uint64_t volume(std::uint64_t x, std::uint64_t y, std::uint64_t z) {
  return x * y * z;
}

PlainRecord convert_kernel(const CUpti_ActivityKernel9& kernel) {
  constexpr int kib = 1024;
  auto record = operation_of(kernel, format::OperationKind::kernel);
  record.amount = format::launch_shape(volume(kernel.gridX, kernel.gridY, kernel.gridZ),
                                       volume(kernel.blockX, kernel.blockY, kernel.blockZ));
  record.registers_per_thread = kernel.registersPerThread;
  record.shared_memory_kib = static_cast<std::uint16_t>(
      (kernel.staticSharedMemory + kernel.dynamicSharedMemory + kib - 1) / kib);
  return {record, text_of(kernel.name)};
}

format::CopyDirection direction_of(std::uint8_t copy_kind) {
  switch (copy_kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return format::CopyDirection::to_device;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return format::CopyDirection::to_host;
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOA:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOA:
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOD:
      return format::CopyDirection::on_device;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return format::CopyDirection::on_host;
    case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
      return format::CopyDirection::peer;
    default:
      return format::CopyDirection::unknown;
  }
}

template <typename Layout>
PlainRecord convert_copy(const Layout& copy) {
  auto record = operation_of(copy, format::OperationKind::copy);
  record.amount = copy.bytes;
  record.direction = direction_of(copy.copyKind);
  if (copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
      copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE) {
    record.flags |= format::operation_pageable;
  }
  return {record};
}

PlainRecord convert_memset(const CUpti_ActivityMemset4& fill) {
  auto record = operation_of(fill, format::OperationKind::memset);
  record.amount = fill.bytes;
  return {record};
}

PlainRecord convert_call(const CUpti_ActivityAPI& call) {
  return {format::ApiRecord{.header = {},
                            .api = call.cbid,
                            .begin = call.start,
                            .end = call.end,
                            .thread = call.threadId,
                            .correlation = call.correlationId,
                            .result = call.returnValue,
                            .is_runtime = call.kind == CUPTI_ACTIVITY_KIND_RUNTIME ? 1U : 0U}};
}

format::CallKind wait_kind_of(CUpti_ActivitySynchronizationType type) {
  switch (type) {
    case CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_EVENT_SYNCHRONIZE:
      return format::CallKind::event_wait;
    case CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_WAIT_EVENT:
      return format::CallKind::stream_wait_event;
    case CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_STREAM_SYNCHRONIZE:
      return format::CallKind::stream_wait;
    case CUPTI_ACTIVITY_SYNCHRONIZATION_TYPE_CONTEXT_SYNCHRONIZE:
      return format::CallKind::context_wait;
    default:
      return format::CallKind::other;
  }
}

PlainRecord convert_wait(const CUpti_ActivitySynchronization& wait) {
  constexpr auto no_stream = static_cast<std::uint32_t>(CUPTI_SYNCHRONIZATION_INVALID_VALUE);
  const format::CallKind kind = wait_kind_of(wait.type);
  if (kind == format::CallKind::other) {
    return {};
  }
  return {format::GpuWaitRecord{.header = {},
                                .call = kind,
                                .reserved = {},
                                .begin = wait.start,
                                .end = wait.end,
                                .stream = wait.streamId == no_stream ? 0 : wait.streamId,
                                .correlation = wait.correlationId}};
}

template <typename Layout>
std::uint32_t thread_of(const Layout& activity) {
  return activity.objectKind == CUPTI_ACTIVITY_OBJECT_THREAD ? activity.objectId.pt.threadId : 0;
}

PlainRecord convert_marker(const CUpti_ActivityMarker2& marker) {
  format::MarkerRecord record{};
  record.time = marker.timestamp;
  record.id = marker.id;
  record.thread = thread_of(marker);
  if ((marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_END) != 0) {
    record.edge = format::MarkerEdge::end;
    return {record};
  }
  const bool begins = (marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_START) != 0;
  record.edge = begins ? format::MarkerEdge::begin : format::MarkerEdge::instant;
  return {record, text_of(marker.name)};
}

std::string_view overhead_name(CUpti_ActivityOverheadKind kind) {
  if (kind == CUPTI_ACTIVITY_OVERHEAD_DRIVER_COMPILER) {
    return "compiler";
  }
  // The other kinds count up in the high half. Older headers lack the later enumerators.
  constexpr std::array names{"unknown",
                             "buffer flush",
                             "instrumentation",
                             "resource",
                             "module loading",
                             "lazy function loading",
                             "command buffer full",
                             "buffer request",
                             "unified memory set-up"};
  const std::size_t index = static_cast<std::uint32_t>(kind) >> 16U;
  return index < names.size() ? names[index] : names.front();
}

PlainRecord convert_overhead(const CUpti_ActivityOverhead& overhead) {
  return {format::OverheadRecord{.header = {},
                                 .thread = thread_of(overhead),
                                 .begin = overhead.start,
                                 .end = overhead.end},
          overhead_name(overhead.overheadKind)};
}

PlainRecord convert_device(const CUpti_ActivityDevice4& device) {
  format::DeviceRecord record{};
  record.device = device.id;
  record.multiprocessors = device.numMultiprocessors;
  record.warps_per_multiprocessor = device.maxWarpsPerMultiprocessor;
  record.blocks_per_multiprocessor = device.maxBlocksPerMultiprocessor;
  record.registers_per_multiprocessor = device.maxRegistersPerMultiprocessor;
  record.shared_bytes_per_multiprocessor = device.maxSharedMemoryPerMultiprocessor;
  record.copy_engines = device.numMemcpyEngines;
  return {record, text_of(device.name)};
}

PlainRecord stream_record(std::uint32_t stream, format::StreamKind kind, std::uint32_t priority) {
  return {format::StreamRecord{.header = {},
                               .stream = stream,
                               .stream_kind = kind,
                               .priority = static_cast<std::int32_t>(priority)}};
}

PlainRecord convert_stream(const CUpti_ActivityStream& stream) {
  switch (stream.flag) {
    case CUPTI_ACTIVITY_STREAM_CREATE_FLAG_DEFAULT:
      return stream_record(stream.streamId, format::StreamKind::blocking, stream.priority);
    case CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NON_BLOCKING:
      return stream_record(stream.streamId, format::StreamKind::non_blocking, stream.priority);
    case CUPTI_ACTIVITY_STREAM_CREATE_FLAG_NULL:
      return stream_record(stream.streamId, format::StreamKind::legacy_default, stream.priority);
    default:
      return {};
  }
}

}  // namespace

PlainRecord convert_activity(const CUpti_Activity& activity) {
  switch (activity.kind) {
    case CUPTI_ACTIVITY_KIND_KERNEL:
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return convert_kernel(as<CUpti_ActivityKernel9>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return convert_copy(as<CUpti_ActivityMemcpy5>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return convert_copy(as<CUpti_ActivityMemcpyPtoP4>(activity));
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return convert_memset(as<CUpti_ActivityMemset4>(activity));
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE:
      return {operation_of(as<CUpti_ActivityGraphTrace>(activity), format::OperationKind::graph)};
    case CUPTI_ACTIVITY_KIND_RUNTIME:
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return convert_call(as<CUpti_ActivityAPI>(activity));
    case CUPTI_ACTIVITY_KIND_SYNCHRONIZATION:
      return convert_wait(as<CUpti_ActivitySynchronization>(activity));
    case CUPTI_ACTIVITY_KIND_MARKER:
      return convert_marker(as<CUpti_ActivityMarker2>(activity));
    case CUPTI_ACTIVITY_KIND_OVERHEAD:
      return convert_overhead(as<CUpti_ActivityOverhead>(activity));
    case CUPTI_ACTIVITY_KIND_DEVICE:
      return convert_device(as<CUpti_ActivityDevice4>(activity));
    case CUPTI_ACTIVITY_KIND_STREAM:
      return convert_stream(as<CUpti_ActivityStream>(activity));
    case CUPTI_ACTIVITY_KIND_CONTEXT:
      return stream_record(as<CUpti_ActivityContext>(activity).nullStreamId,
                           format::StreamKind::legacy_default, 0);
    default:
      return {};
  }
}

bool is_finished(const CUpti_Activity& activity) {
  const auto has_ended = []<typename Record>(const Record& record) {
    if constexpr (requires { record.end; }) {
      return record.end != 0;
    }
    return true;
  };
  return activity.kind != CUPTI_ACTIVITY_KIND_INVALID &&
         std::visit(has_ended, convert_activity(activity).fields);
}

}  // namespace cuperturb::recorder
