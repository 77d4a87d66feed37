#include "analysis/replay/scene.hpp"

#include <algorithm>
#include <utility>

#include "analysis/measure/outstanding_work.hpp"
#include "analysis/replay/kernel_size.hpp"

namespace cuperturb {
namespace {

// The most that starting takes by itself: after the call, and after the work before.
constexpr Nanoseconds launch_latency = 10 * microsecond;
constexpr Nanoseconds handover_latency = 1500;
constexpr double nearly_full = 0.85;

bool joins_a_stream(const HostCall& call) {
  return is_submit(call) || call.kind == CallKind::event_record ||
         call.kind == CallKind::stream_wait_event;
}

Work work_of(const Submit& submit) {
  Work work{submit.operations.front(), submit.operations.front()->start};
  for (const Operation* operation : submit.operations) {
    work.end = std::max(work.end, operation->end);
  }
  work.issued = std::clamp(work.start, submit.call->begin, submit.call->end);
  return work;
}

/// Follows which step came last on each thread, stream and event. Where the trace does not say
/// what a wait is for, it is taken to be for the last work that ended in time. That explains every
/// delay that the wait could explain, so no cause is blamed for one.
class StepOrder {
 public:
  void place(Step& step, std::size_t index) {
    const HostCall& call = *step.call;
    step.previous_on_thread = std::exchange(threads_[call.thread], index);
    if (joins_a_stream(call)) {
      step.after[0] = std::exchange(streams_[stream_of(call)].last, index);
    } else if (call.kind == CallKind::stream_wait) {
      step.after[0] = streams_[stream_of(call)].last;
    }
    if (call.kind == CallKind::event_record) {
      events_[call.subject] = index;
    } else if (is_vague_wait(call)) {
      place_vague_wait(step, index);
    } else if (call.kind == CallKind::stream_wait_event || call.kind == CallKind::event_wait) {
      step.after[1] = events_[call.subject];
    }
    if (step.work) {
      place_work(step, index);
    }
  }

 private:
  struct Stream {
    StepIndex last;
    StepIndex last_work;
    StepIndex last_vague_wait;
  };
  using Ending = std::pair<Nanoseconds, std::size_t>;

  void place_vague_wait(Step& step, std::size_t index) {
    if (step.call->kind == CallKind::stream_wait_event) {
      streams_[stream_of(*step.call)].last_vague_wait = index;
    } else {
      step.after[1] = last_to_end_by(step.call->end + clock_slack);
    }
  }

  void place_work(Step& step, std::size_t index) {
    Stream& stream = streams_[stream_of(*step.call)];
    if (std::max(stream.last_vague_wait, streams_[unknown_handle].last_vague_wait) >
        std::exchange(stream.last_work, index)) {
      step.after[1] = last_to_end_by(step.work->start + handover_latency);
    }
    const Ending ending{step.work->end, index};
    endings_.insert(std::upper_bound(endings_.begin(), endings_.end(), ending), ending);
  }

  [[nodiscard]] StepIndex last_to_end_by(Nanoseconds time) const {
    const auto later = std::partition_point(endings_.begin(), endings_.end(),
                                            [time](auto& ending) { return ending.first <= time; });
    return later == endings_.begin() ? std::nullopt : StepIndex(std::prev(later)->second);
  }

  std::map<std::uint32_t, StepIndex> threads_;
  std::map<std::uint64_t, Stream> streams_;
  std::map<std::uint64_t, StepIndex> events_;
  std::vector<Ending> endings_;  // sorted
};

}  // namespace

Nanoseconds ready_time(const Step& step, Nanoseconds issued, Nanoseconds free_at) {
  const Work& work = *step.work;
  // A dependent launch starts before the kernel ahead of it ends, so the second lag can be
  // negative.
  return std::max(issued + std::min(work.start - work.issued, launch_latency),
                  free_at + std::min(work.start - step.free_at, handover_latency));
}

Scene::Scene(const Burst& burst, const Timeline& host, const Timeline& gpu, const Places& places)
    : burst_(burst), gpu_(gpu), places_(places) {
  add_steps(host);
  add_loads();
}

void Scene::add_steps(const Timeline& host) {
  StepOrder order;
  auto submit = burst_.submits.begin();
  Nanoseconds all_ended = std::max(burst_.begin, burst_.backlog_end);
  const HostCall* const past_last = host.calls.data() + host.calls.size();
  for (const HostCall* call = submit->call; call != past_last; ++call) {
    const bool is_next_submit = submit != burst_.submits.end() && submit->call == call;
    if (submit == burst_.submits.end() && call->begin >= burst_.end) {
      break;
    }
    if (!is_programs_own(*call) || !call->returned || (is_submit(*call) && !is_next_submit)) {
      continue;
    }
    Step step{.call = call,
              .submit = is_next_submit ? &*submit++ : nullptr,
              .not_before = burst_.begin,
              .earlier_work_ended = all_ended};
    if (step.submit != nullptr && !step.submit->operations.empty()) {
      step.work = work_of(*step.submit);
      step.not_before = std::max(step.not_before, std::min(step.work->start, burst_.backlog_end));
    }
    order.place(step, steps_.size());
    step.free_at = call->kind == CallKind::context_wait ? all_ended : step.not_before;
    for (const StepIndex& earlier : step.after) {
      step.free_at = std::max(step.free_at, earlier ? steps_[*earlier].done : 0);
    }
    step.done = step.free_at;
    if (step.work) {
      step.work->ready = ready_time(step, step.work->issued, step.free_at);
      step.done = step.work->end;
      all_ended = std::max(all_ended, step.done);
    }
    steps_.push_back(step);
  }
}

void Scene::add_loads() {
  std::vector<LoadProfile::Demand> busy;
  std::map<std::uint8_t, std::vector<LoadProfile::Demand>> room;
  // Copies in one direction share a link; CopyDirection::unknown stands for the multiprocessors.
  std::map<std::pair<std::uint8_t, CopyDirection>, double> needed;
  for (const Submit& submit : burst_.submits) {
    for (const Operation* operation : submit.operations) {
      busy.push_back({operation->start, operation->end});
      double share = operation->kind == OperationKind::copy ? 1 : 0;
      if (const auto size = size_of(*operation, gpu_)) {
        share = size->room;
        room[operation->device].push_back({operation->start, operation->end, share});
      }
      double& time = needed[{operation->device, operation->direction}];
      time += share * static_cast<double>(operation->duration());
      packed_time_ = std::max(packed_time_, static_cast<Nanoseconds>(time));
    }
  }
  busy_ = LoadProfile(busy);
  for (const auto& [device, demands] : room) {
    room_by_device_.emplace(device, demands);
  }
}

Nanoseconds Scene::gpu_time_during(const HostCall& call) const {
  return static_cast<Nanoseconds>(busy_.used_between(call.begin, call.end));
}

bool Scene::found_gpu_full(const Work& work) const {
  const auto room = room_by_device_.find(work.first->device);
  return work.is_kernel() && room != room_by_device_.end() &&
         room->second.used_between(work.ready, work.start) >
             nearly_full * static_cast<double>(work.delay());
}

}  // namespace cuperturb
