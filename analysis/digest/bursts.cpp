#include "analysis/digest/bursts.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <map>
#include <unordered_map>

#include "analysis/digest/outstanding_work.hpp"

namespace cuperturb {
namespace {

// The driver queues about a thousand launches before it makes the caller wait.
constexpr int unhindered_submits = 256;
// A program with several GPUs waits for each in turn, and all those waits close one burst.
constexpr Nanoseconds gap_between_joint_waits = 20 * microsecond;

/// Handles differ from run to run; the order in which they first appear does not.
class Ordinals {
 public:
  /// The handle's number, and whether it is new.
  std::pair<std::size_t, bool> of(std::uint64_t handle) {
    const auto [entry, added] = numbers_.try_emplace(handle, numbers_.size());
    return {entry->second, added};
  }

  [[nodiscard]] std::size_t size() const { return numbers_.size(); }

 private:
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
};

class BurstFinder {
 public:
  explicit BurstFinder(const NameTable& names) : names_(names) {}

  void add(const HostCall& call) {
    if (is_submit(call)) {
      add_submit(call);
    }
    outstanding_.apply(call);
    if (open_) {
      continue_burst(call);
    } else if (is_wait(call) && !bursts_.empty() &&
               call.begin - bursts_.back().end < gap_between_joint_waits) {
      bursts_.back().end = std::max(bursts_.back().end, call.end);
    }
  }

  std::vector<Burst> finish() && {
    if (open_) {
      // Freeing memory waits for the device, and some programs rely on that for their last work.
      if (next_free_ != nullptr && submits_since_wait_ > 0) {
        bursts_.back().end = std::max(bursts_.back().end, next_free_->end);
        bursts_.back().waited_for = true;
      }
      close_burst();
    }
    return std::move(bursts_);
  }

 private:
  struct ThreadPart {
    Signature content = 0;
    Ordinals streams;
    Nanoseconds last_return = 0;
  };

  void add_submit(const HostCall& call) {
    if (!open_) {
      bursts_.emplace_back().begin = call.begin;
      open_ = true;
    }
    next_free_ = nullptr;
    ThreadPart& thread = threads_[call.thread];
    Submit submit = identify(call);
    submit.cost = call.end - (thread.last_return != 0 ? thread.last_return : call.begin);
    submit.unhindered = ++submits_since_wait_ <= unhindered_submits;
    boost::hash_combine(thread.content, submit.work);
    boost::hash_combine(thread.content, thread.streams.of(stream_of(call)).first);

    Burst& burst = bursts_.back();
    burst.submitted = std::max(burst.submitted, is_wait(call) ? call.begin : call.end);
    burst.end = std::max(burst.end, call.end);
    burst.records_events |= event_recorded_;
    burst.submits.push_back(std::move(submit));
  }

  Submit identify(const HostCall& call) {
    Submit submit{.call = &call};
    boost::hash_combine(submit.work, call.kind);
    boost::hash_combine(submit.work, call.amount);
    if (!submit.is_launch()) {
      boost::hash_combine(submit.work, names_[call.api]);
      return submit;
    }
    const auto [ordinal, is_new] = launched_.of(call.subject);
    submit.first_use = is_new;
    boost::hash_combine(submit.work,
                        call.kernel != 0 ? std::hash<std::string>{}(names_[call.kernel]) : ordinal);
    return submit;
  }

  void continue_burst(const HostCall& call) {
    Burst& burst = bursts_.back();
    threads_[call.thread].last_return = call.end;
    event_recorded_ |= call.kind == CallKind::event_record;
    if (next_free_ == nullptr && call.kind == CallKind::release &&
        !names_[call.api].starts_with("cuMemFreeAsync") &&
        names_[call.api].starts_with("cuMemFree")) {
      next_free_ = &call;
    }
    if (is_wait(call)) {
      submits_since_wait_ = 0;
      burst.end = std::max(burst.end, call.end);
      if (outstanding_.empty()) {
        burst.waited_for = true;
        close_burst();
      }
    }
  }

  void close_burst() {
    std::size_t feeding = 0;
    std::size_t streams = 0;
    for (const auto& [id, thread] : threads_) {
      // A sum, because threads interleave differently in every run.
      bursts_.back().content += thread.content;
      feeding += thread.streams.size() > 0 ? 1 : 0;
      streams += thread.streams.size();
    }
    bursts_.back().has_a_thread_for_each_stream = feeding > 1 && streams == feeding;
    threads_.clear();
    open_ = false;
    event_recorded_ = false;
  }

  const NameTable& names_;
  std::vector<Burst> bursts_;
  bool open_ = false;
  bool event_recorded_ = false;
  int submits_since_wait_ = 0;
  const HostCall* next_free_ = nullptr;  // after the last submit
  OutstandingWork outstanding_;
  Ordinals launched_;
  std::map<std::uint32_t, ThreadPart> threads_;
};

}  // namespace

bool is_programs_own(const HostCall& call) {
  return !call.has(format::call_failed) && !call.has(format::call_captured) &&
         !call.has(format::call_nested) && !call.has(format::call_by_tool);
}

std::vector<Burst> find_bursts(const Timeline& timeline) {
  BurstFinder finder(timeline.names);
  for (const HostCall& call : timeline.calls) {
    if (is_programs_own(call) && call.returned) {
      finder.add(call);
    }
  }
  return std::move(finder).finish();
}

}  // namespace cuperturb
