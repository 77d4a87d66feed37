#include "analysis/replay/rebuilt_timeline.hpp"

#include <algorithm>
#include <map>

#include "analysis/model/blocking.hpp"
#include "analysis/model/thresholds.hpp"
#include "analysis/replay/simulator.hpp"
#include "analysis/replay/stream_order.hpp"
#include "analysis/replay/work_habits.hpp"

namespace cuperturb {
namespace {

bool all_launches_block(const Timeline& unprofiled, std::span<const Operations> work) {
  LaunchReturns returns;
  for (std::size_t index = 0; index < work.size(); ++index) {
    if (unprofiled.calls[index].kind == CallKind::kernel_launch && !work[index].empty()) {
      returns.add_by_length(unprofiled.calls[index], *work[index].front());
    }
  }
  return returns.blocking() == Blocking::yes;
}

/// A pageable copy to the device returns once it is staged, which can be before it has begun.
bool is_staged(const Operation& copy) {
  return copy.pageable && copy.direction == CopyDirection::to_device;
}

class Rebuilder {
 public:
  Rebuilder(const Timeline& unprofiled, std::span<const Operations> work, const Timeline& profile,
            DriverSettings driver)
      : calls_(unprofiled.calls),
        pauses_(unprofiled.canary_pauses),
        work_(work),
        habits_(profile),
        launches_block_(all_launches_block(unprofiled, work)),
        hidden_order_(driver) {}

  RebuiltTimeline rebuild() && {
    std::vector<std::pair<std::size_t, std::size_t>> tasks_of_calls;
    for (std::size_t index = 0; index < calls_.size(); ++index) {
      const HostCall& call = calls_[index];
      if (!is_programs_own(call) || !call.returned) {
        continue;
      }
      for (; !pauses_.empty() && pauses_.front().end <= call.begin; pauses_ = pauses_.subspan(1)) {
        return_from_waits(pauses_.front().end);
        delay_ -= pauses_.front().length();
        rebuilt_.delays.push_back({pauses_.front().end, delay_});
      }
      return_from_waits(call.begin);
      if (call.kind == CallKind::stream_create) {
        order_.note_new_stream(call);
      } else if (is_submit(call) || is_wait(call) || call.kind == CallKind::event_record ||
                 call.kind == CallKind::stream_wait_event) {
        tasks_of_calls.emplace_back(add(call, work_[index]), index);
      }
    }
    return_from_waits(Window::all_time().end);
    rebuilt_.starts.resize(calls_.size());
    for (const auto& [task, call] : tasks_of_calls) {
      rebuilt_.starts[call] = gpu_.time_of(task).begin;
    }
    return std::move(rebuilt_);
  }

 private:
  struct OpenWait {
    const HostCall* call = nullptr;
    std::size_t task = 0;
  };

  [[nodiscard]] bool outlasts_its_work(const HostCall& submit, Operations work) const {
    if (work.empty() || submit.kind != CallKind::copy) {
      return launches_block_ && is_launch(submit) && !work.empty();
    }
    return (is_wait(submit) || work.front()->pageable) && !is_staged(*work.front());
  }

  void add_hidden_order(const HostCall& launch, Operations work, std::vector<std::size_t>& ahead) {
    const bool loads = hidden_order_.loads(launch);
    if (work.empty()) {
      return;
    }
    if (loads && !habits_.joins_earlier_work(*work.front())) {
      hidden_order_.place_load(launch, gpu_.add({}, order_.ahead_of({.kind = CallKind::context_wait,
                                                                     .context = launch.context})));
    }
    hidden_order_.add_ahead(launch, *work.front(), gpu_, ahead);
  }

  std::size_t add(const HostCall& call, Operations work) {
    const bool blocks = is_submit(call) ? outlasts_its_work(call, work) : is_wait(call);
    std::vector<std::size_t> ahead = order_.ahead_of(call);
    Task task = habits_.task_of(work);
    // Only the kernel ahead on its own stream lets a dependent launch start early.
    if (ahead.size() != 1 || !is_kernel_[ahead.front()]) {
      task.lag = std::max<Nanoseconds>(task.lag, 0);
    }
    if (call.kind == CallKind::kernel_launch) {
      add_hidden_order(call, work, ahead);
      task.switch_lag = task.lag > 0 ? thresholds.stream_switch_latency : 0;
    }
    // A launch that loads its kernel, or finds the queue full, hands it over at the very end.
    const Nanoseconds issued = blocks ? call.begin
                               : call.kind == CallKind::copy && !work.empty() && is_staged(*work[0])
                                   ? std::max(call.begin, call.end - task.length)
                                   : call.end;
    task.earliest = issued + delay_ + (work.empty() ? 0 : thresholds.plain_launch_latency);
    const std::size_t added = gpu_.add(task, ahead);
    order_.place(call, added);
    is_kernel_.resize(added);
    is_kernel_.push_back(call.kind == CallKind::kernel_launch);
    if (is_submit(call)) {
      busy_since_ = busy_since_.value_or(call.begin);
      last_submit_ = added;
    }
    if (blocks) {
      open_waits_.emplace(call.end, OpenWait{&call, added});
    }
    return added;
  }

  /// Not sooner, since other threads can put work in a wait's way until it returns.
  void return_from_waits(Nanoseconds until) {
    for (auto first = open_waits_.begin(); first != open_waits_.end() && first->first <= until;
         first = open_waits_.erase(first)) {
      const HostCall& call = *first->second.call;
      const Nanoseconds done = gpu_.time_of(first->second.task).end;
      const bool is_query = call.has(format::call_query);
      // All that a query shows is that the work had ended by then.
      const Nanoseconds predicted =
          is_query ? std::max(done, call.end + delay_) : done + thresholds.wake_latency;
      const Nanoseconds error = predicted - call.end - delay_;
      const Nanoseconds covers =
          call.end - std::max(last_return_, std::min(call.begin, busy_since_.value_or(call.begin)));
      rebuilt_.waits.push_back({&call, error, covers});
      if (const Nanoseconds overdue = done - call.end - delay_; overdue > 0) {
        delay_ += overdue;
        rebuilt_.delays.push_back({call.end, delay_});
      }
      last_return_ = call.end;
      if (busy_since_ && gpu_.has_ended_by(last_submit_, call.end + delay_)) {
        busy_since_.reset();
      }
    }
  }

  const std::vector<HostCall>& calls_;
  std::span<const Window> pauses_;  // those that are still to come
  std::span<const Operations> work_;
  WorkHabits habits_;
  bool launches_block_;

  HiddenOrder hidden_order_;
  Simulator gpu_;
  StreamOrder order_;
  std::vector<bool> is_kernel_;                      // for each task
  std::multimap<Nanoseconds, OpenWait> open_waits_;  // by their returns
  Nanoseconds delay_ = 0;
  Nanoseconds last_return_ = 0;
  std::optional<Nanoseconds> busy_since_;
  std::size_t last_submit_ = 0;
  RebuiltTimeline rebuilt_;
};

}  // namespace

std::optional<double> WaitErrors::share() const {
  return waits == 0 || covered <= 0
             ? std::nullopt
             : std::optional(static_cast<double>(missed_by) / static_cast<double>(covered));
}

bool WaitErrors::is_within_bound() const {
  const std::optional<double> error = share();
  return error && *error <= thresholds.rebuilt_error;
}

Nanoseconds RebuiltTimeline::time_of(Nanoseconds measured) const {
  const auto later = std::ranges::upper_bound(delays, measured, {}, &Delay::from);
  const Nanoseconds time = measured + (later == delays.begin() ? 0 : std::prev(later)->total);
  // All of a canary's pause is one moment.
  return later == delays.end() ? time : std::min(time, later->from + later->total);
}

WaitErrors RebuiltTimeline::errors_in(Window time) const {
  WaitErrors errors;
  for (const PredictedWait& wait : waits) {
    if (time.holds(wait.call->end)) {
      errors.waits += wait.call->has(format::call_query) ? 0 : 1;
      errors.covered += std::min(wait.covers, wait.call->end - time.begin);
      errors.missed_by += std::abs(wait.error);
      errors.late_by += wait.error;
    }
  }
  return errors;
}

RebuiltTimeline rebuild_timeline(const Timeline& unprofiled, std::span<const Operations> work,
                                 const Timeline& profile, DriverSettings driver) {
  return Rebuilder(unprofiled, work, profile, driver).rebuild();
}

}  // namespace cuperturb
