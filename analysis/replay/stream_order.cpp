#include "analysis/replay/stream_order.hpp"

namespace cuperturb {

void StreamOrder::note_new_stream(const HostCall& creation) {
  constexpr std::uint64_t non_blocking = 1;  // CU_STREAM_NON_BLOCKING
  // The handle may be that of a stream which was destroyed.
  streams_.erase(creation.stream);
  blocking_streams_.erase(creation.stream);
  if ((creation.amount & non_blocking) == 0) {
    blocking_streams_.insert(creation.stream);
  }
}

bool StreamOrder::is_blocking(const HostCall& call) const {
  return call.stream == format::per_thread_stream || blocking_streams_.contains(call.stream);
}

std::vector<std::size_t> StreamOrder::ahead_of(const HostCall& call) const {
  std::vector<std::size_t> tasks;
  const auto add_last = [&tasks](const LastTasks& last, std::uint64_t handle) {
    if (const auto found = last.find(handle); found != last.end()) {
      tasks.push_back(found->second);
    }
  };
  const auto add_streams = [&](LastTasks Context::*which) {
    if (const auto context = contexts_.find(call.context); context != contexts_.end()) {
      for (const auto& [stream, task] : context->second.*which) {
        tasks.push_back(task);
      }
    }
  };
  if (call.kind == CallKind::event_wait || call.kind == CallKind::stream_wait_event) {
    add_last(events_, call.subject);
  }
  if (follows_all_work(call)) {
    add_streams(&Context::all);
  } else if (call.kind != CallKind::event_wait) {
    add_last(streams_, stream_of(call));
    // The legacy default stream and the blocking streams of its context wait for each other.
    if (call.stream == format::legacy_stream) {
      add_streams(&Context::blocking);
    } else if (is_blocking(call)) {
      add_last(streams_, stream_of({.stream = format::legacy_stream, .context = call.context}));
    }
  }
  return tasks;
}

void StreamOrder::place(const HostCall& call, std::size_t task) {
  Context& context = contexts_[call.context];
  if (call.kind == CallKind::event_record) {
    events_[call.subject] = task;
  }
  if (follows_all_work(call)) {
    context.all = {{format::every_stream, task}};
  } else if (call.kind != CallKind::event_wait && call.kind != CallKind::stream_wait) {
    context.all[stream_of(call)] = streams_[stream_of(call)] = task;
    if (call.stream == format::legacy_stream) {
      context.blocking.clear();
    } else if (is_blocking(call)) {
      context.blocking[stream_of(call)] = task;
    }
  }
}

}  // namespace cuperturb
