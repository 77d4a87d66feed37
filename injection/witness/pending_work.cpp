#include "injection/witness/pending_work.hpp"

#include <algorithm>

#include "injection/witness/device_state.hpp"
#include "injection/witness/symbols.hpp"
#include "injection/witness/syscall.hpp"
#include "injection/witness/ticks.hpp"

namespace cuperturb::witness {
namespace {

constinit DriverCall query_stream("cuStreamQuery");

}  // namespace

PendingWork::Queue PendingWork::queue_of(Word stream) {
  return {current_context(), stream, stream == format::per_thread_stream ? current_thread_id() : 0};
}

template <typename Predicate>
void PendingWork::remove_if(Predicate is_done) {
  busy_count_ = std::remove_if(busy_.begin(), busy_.begin() + busy_count_, is_done) - busy_.begin();
}

void PendingWork::add(const format::CallRecord& submission) {
  const Queue queue = queue_of(submission.stream);
  remove_if([&](const BusyQueue& busy) { return busy.queue == queue; });
  if (busy_count_ == busy_.size()) {
    lost_sight_at_ = ticks();
  } else {
    busy_[busy_count_++] = {queue, ticks()};
  }
}

void PendingWork::waited(const format::CallRecord& wait) {
  const Queue queue = queue_of(wait.stream);
  const bool for_context = wait.call == format::CallKind::context_wait;
  const Word context = for_context && wait.subject != 0 ? wait.subject : queue.context;
  remove_if([&](const BusyQueue& busy) {
    return busy.submitted_at < wait.begin &&
           (for_context ? busy.queue.context == context : busy.queue == queue);
  });
  if (for_context && lost_sight_at_ < wait.begin) {
    lost_sight_at_ = 0;
  }
}

void PendingWork::stream_goes(Word stream) {
  const std::size_t count_before = busy_count_;
  remove_if([&](const BusyQueue& busy) { return busy.queue.stream == stream; });
  if (busy_count_ != count_before && query_stream(stream) != Result::success) {
    lost_sight_at_ = ticks();
  }
}

void PendingWork::context_goes() {
  if (busy_count_ != 0) {
    busy_count_ = 0;
    lost_sight_at_ = ticks();
  }
}

bool PendingWork::has_all_ended() {
  const Word context = current_context();
  const pid_t thread = current_thread_id();
  const auto is_here = [&](const BusyQueue& busy) { return busy.queue.context == context; };
  remove_if([&](const BusyQueue& busy) {
    return is_here(busy) && (busy.queue.owner == 0 || busy.queue.owner == thread) &&
           query_stream(busy.queue.stream) == Result::success;
  });
  return context != 0 && lost_sight_at_ == 0 &&
         std::none_of(busy_.begin(), busy_.begin() + busy_count_, is_here);
}

}  // namespace cuperturb::witness
