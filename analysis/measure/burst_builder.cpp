#include "analysis/measure/burst_builder.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "analysis/model/thresholds.hpp"

namespace cuperturb {

void BurstBuilder::add_submit(Submit submit) {
  const HostCall& call = *submit.call;
  if (!is_open()) {
    burst_.begin = burst_.submitted = burst_.end = call.begin;
  }
  ThreadPart& thread = threads_[call.thread];
  submit.cost = call.end - (thread.last_return != 0 ? thread.last_return : call.begin);
  submit.unhindered = ++submits_since_wait_ <= thresholds.unhindered_submits;
  boost::hash_combine(thread.content, submit.work);
  boost::hash_combine(
      thread.content,
      thread.streams.try_emplace(stream_of(call), thread.streams.size()).first->second);

  burst_.submitted = std::max(burst_.submitted, is_wait(call) ? call.begin : call.end);
  burst_.end = std::max(burst_.end, call.end);
  burst_.records_events |= event_recorded_;
  burst_.submits.push_back(submit);
}

void BurstBuilder::add_call(const HostCall& call) {
  threads_[call.thread].last_return = call.end;
  event_recorded_ |= call.kind == CallKind::event_record;
  if (is_wait(call)) {
    submits_since_wait_ = 0;
    burst_.end = std::max(burst_.end, call.end);
  }
}

Burst BurstBuilder::close() {
  std::size_t feeding = 0;
  std::size_t streams = 0;
  for (const auto& [id, thread] : threads_) {
    // A sum, because threads interleave differently in every run.
    burst_.content += thread.content;
    feeding += thread.streams.empty() ? 0 : 1;
    streams += thread.streams.size();
  }
  burst_.has_a_thread_for_each_stream = feeding > 1 && streams == feeding;
  threads_.clear();
  event_recorded_ = false;
  Burst closed = std::exchange(burst_, {});
  // Programs repeat themselves.
  burst_.submits.reserve(closed.submits.size());
  return closed;
}

}  // namespace cuperturb
