#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// Follows CUDA's ordering rules through a process's calls to tell when the host has waited for
/// everything that it submitted. In doubt it says "not yet", which only makes bursts longer.
class OutstandingWork {
 public:
  /// Takes the program's own successful calls, in order.
  void apply(const HostCall& call) {
    if (is_submit(call)) {
      position_of(call)[stream_of(call)] = unfinished_[stream_of(call)] = ++submits_;
      contexts_[stream_of(call)] = call.context;
    }
    switch (call.kind) {
      case CallKind::stream_create:
        if ((call.amount & non_blocking_flag) == 0) {
          blocking_streams_.insert(call.stream);
        } else {
          blocking_streams_.erase(call.stream);
        }
        created_in_[call.stream] = call.context;
        break;
      case CallKind::event_record:
        events_[call.subject] = follows_all_work(call) ? work_in(call.context) : position_of(call);
        break;
      case CallKind::stream_wait_event:
        merge_latest(position_of(call), events_[call.subject]);
        break;
      case CallKind::event_wait:
        finish(events_[call.subject]);
        break;
      case CallKind::context_wait:
        finish(work_in(call.context));
        break;
      default:
        if (is_wait(call)) {
          finish(position_of(call));
        }
    }
    if (unfinished_.empty()) {
      streams_.clear();
      events_.clear();
    }
  }

  /// Takes all of it to have ended.
  void forget() { unfinished_.clear(); }

  [[nodiscard]] bool empty() const { return unfinished_.empty(); }

 private:
  static constexpr std::uint64_t non_blocking_flag = 1;  // CU_STREAM_NON_BLOCKING

  /// For each stream, the number of the last submit that is known to come before.
  using Predecessors = std::map<std::uint64_t, std::uint64_t>;

  static void merge_latest(Predecessors& into, const Predecessors& from) {
    for (const auto& [stream, submit] : from) {
      into[stream] = std::max(into[stream], submit);
    }
  }

  /// What the next thing on the call's stream runs after.
  Predecessors& position_of(const HostCall& call) {
    const std::uint64_t stream = stream_of(call);
    if (call.stream == format::per_thread_stream) {
      blocking_streams_.insert(stream);
    }
    Predecessors& position = streams_[stream];
    // The legacy default stream and the blocking streams of its context wait for each other.
    if (call.stream == format::legacy_stream) {
      for (const auto& [other, its_position] : streams_) {
        if (blocking_streams_.contains(other) && belongs_to(other, call.context)) {
          merge_latest(position, its_position);
        }
      }
    } else if (blocking_streams_.contains(stream)) {
      merge_latest(position,
                   streams_[stream_of({.stream = format::legacy_stream, .context = call.context})]);
    }
    return position;
  }

  /// A green context's streams belong to it, and to the context that it is a part of.
  [[nodiscard]] bool belongs_to(std::uint64_t stream, std::uint16_t context) const {
    const auto used = contexts_.find(stream);
    const auto created = created_in_.find(stream);
    return (used == contexts_.end() && created == created_in_.end()) ||
           (used != contexts_.end() && used->second == context) ||
           (created != created_in_.end() && created->second == context);
  }

  /// All that its streams run after, which may be another context's work.
  Predecessors work_in(std::uint16_t context) {
    Predecessors work;
    for (const auto& [stream, submit] : unfinished_) {
      if (belongs_to(stream, context)) {
        merge_latest(work, streams_[stream]);
      }
    }
    return work;
  }

  void finish(const Predecessors& done) {
    for (const auto& [stream, submit] : done) {
      const auto last = unfinished_.find(stream);
      if (last != unfinished_.end() && last->second <= submit) {
        unfinished_.erase(last);
      }
    }
  }

  std::uint64_t submits_ = 0;
  Predecessors unfinished_;
  std::map<std::uint64_t, Predecessors> streams_;
  std::map<std::uint64_t, Predecessors> events_;
  std::set<std::uint64_t> blocking_streams_;
  /// For each stream, the context of its last submit, and that of its creation.
  std::map<std::uint64_t, std::uint16_t> contexts_, created_in_;
};

}  // namespace cuperturb
