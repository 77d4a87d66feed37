#include "tests/analysis/script/scripted_gpu.hpp"

#include <algorithm>

namespace cuperturb::testing {

void ScriptedGpu::schedule(Operation& work, bool fills_gpu, Nanoseconds head_start) {
  const bool is_kernel = work.kind == OperationKind::kernel;
  const Nanoseconds lead = conditions_.dependent_launches_wait ? 0 : head_start;
  Nanoseconds start = std::max(work.start, done_with(work.stream) - lead);
  if (conditions_.events_hold_back_streams) {
    start = std::max(start, last_event_);
  }
  if (!is_kernel) {
    start = std::max(start, engine_done_[work.direction]);
  }
  if (is_kernel ? fills_gpu || conditions_.kernels_take_turns
                : conditions_.copies_take_turns_with_kernels) {
    start = std::max(start, kernels_done_);
  }
  if (is_kernel && conditions_.copies_take_turns_with_kernels) {
    for (const auto& [direction, done] : engine_done_) {
      start = std::max(start, done);
    }
  }
  if (conditions_.work_queues > 0) {
    Nanoseconds& moved = queue_moved_[work.stream % conditions_.work_queues];
    moved = start = std::max(start, moved);
  }
  work.end = start + work.duration();
  work.start = start;

  Nanoseconds& resource_done = is_kernel ? kernels_done_ : engine_done_[work.direction];
  resource_done = std::max(resource_done, work.end);
  all_done_ = std::max(all_done_, work.end);
  hold_until(work.stream, work.end);
  ends_.push_back(work.end);
}

Nanoseconds ScriptedGpu::record_event(Stream stream) {
  const Nanoseconds time = done_with(stream);
  hold_until(stream, time);
  last_event_ = std::max(last_event_, time);
  return time;
}

void ScriptedGpu::hold_until(Stream stream, Nanoseconds time) {
  stream_done_[stream] = std::max(stream_done_[stream], time);
}

Nanoseconds ScriptedGpu::done_with(Stream stream) const {
  Nanoseconds time = 0;
  for (const auto& [other, done] : stream_done_) {
    const bool ordered_by_default_stream = (stream == default_stream || other == default_stream) &&
                                           !non_blocking_.contains(stream) &&
                                           !non_blocking_.contains(other);
    if (other == stream || ordered_by_default_stream) {
      time = std::max(time, done);
    }
  }
  return time;
}

Nanoseconds ScriptedGpu::next_free_slot() const {
  constexpr std::size_t queue_depth = 1024;
  return ends_.size() < queue_depth ? 0 : ends_[ends_.size() - queue_depth];
}

}  // namespace cuperturb::testing
