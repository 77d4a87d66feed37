// What a call means, in the same terms for every source.
#pragma once

#include <cstdint>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// Stands for a stream or an event that the source does not name. The witness names them all.
inline constexpr std::uint64_t unknown_handle = 0;

/// A stream as one number. Every thread has its own per-thread default stream.
inline std::uint64_t stream_of(const HostCall& call) {
  // No handle lies this high.
  return call.stream == format::per_thread_stream ? ~std::uint64_t{call.thread} : call.stream;
}

/// Whether the program itself made the call, and it had effect on the GPU now.
inline bool is_programs_own(const HostCall& call) {
  return (call.flags & (format::call_failed | format::call_captured | format::call_nested |
                        format::call_by_tool)) == 0;
}

inline bool is_launch(const HostCall& call) {
  return call.kind == CallKind::kernel_launch || call.kind == CallKind::graph_launch;
}

/// Whether the call hands work to the GPU.
inline bool is_submit(const HostCall& call) {
  return is_launch(call) || call.kind == CallKind::copy || call.kind == CallKind::memset ||
         call.kind == CallKind::host_function;
}

inline bool is_made_submit(const HostCall& call) {
  return is_submit(call) && is_programs_own(call) && call.returned;
}

/// Whether the call returns only once earlier work has ended. A copy can be both.
inline bool is_wait(const HostCall& call) {
  return call.kind == CallKind::context_wait || call.kind == CallKind::stream_wait ||
         call.kind == CallKind::event_wait ||
         (call.kind == CallKind::copy && call.has(format::call_synchronous));
}

/// Whether the call makes the host or a stream wait, and the source does not say for what.
inline bool is_vague_wait(const HostCall& call) {
  const bool joins = call.kind == CallKind::stream_wait_event;
  return ((joins || call.kind == CallKind::stream_wait) && call.stream == unknown_handle) ||
         ((joins || call.kind == CallKind::event_wait) && call.subject == unknown_handle);
}

/// The kind of call that submits such work.
inline CallKind call_behind(const Operation& operation) {
  if (operation.in_graph || operation.kind == OperationKind::graph) {
    return CallKind::graph_launch;
  }
  if (operation.kind == OperationKind::kernel) {
    return CallKind::kernel_launch;
  }
  return operation.kind == OperationKind::copy ? CallKind::copy : CallKind::memset;
}

}  // namespace cuperturb
