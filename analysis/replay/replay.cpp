#include "analysis/replay/replay.hpp"

#include <algorithm>

#include "analysis/measure/outstanding_work.hpp"

namespace cuperturb {
namespace {

/// When the work ended that the call was seen to block for, though it is no plain wait.
std::optional<Nanoseconds> end_of_blocking_work(const Step& step) {
  const HostCall& call = *step.call;
  const bool can_block = call.kind == CallKind::release ||
                         (call.kind == CallKind::copy && step.work &&
                          (step.work->first->pageable || call.has(format::call_synchronous)));
  const Nanoseconds end = step.work ? step.work->end : step.earlier_work_ended;
  return can_block && end > call.begin && end <= call.end + clock_slack ? std::optional(end)
                                                                        : std::nullopt;
}

/// With no relief at all, it repeats the recorded times exactly.
class Replay {
 public:
  explicit Replay(const Scene& scene)
      : scene_(scene),
        all_ended_(std::max(scene.burst().begin, scene.burst().backlog_end)),
        end_(all_ended_) {}

  Nanoseconds end_with(const std::vector<Relief>& reliefs) && {
    for (std::size_t index = 0; index < reliefs.size(); ++index) {
      play(scene_.steps()[index], reliefs[index]);
    }
    return end_;
  }

 private:
  struct Played {
    Nanoseconds returned = 0;
    Nanoseconds done = 0;
  };

  void play(const Step& step, const Relief& relief) {
    const HostCall& call = *step.call;
    const Nanoseconds begin = call.begin - lead_of_thread(step) - relief.from_gap;
    Nanoseconds free_at = call.kind == CallKind::context_wait ? all_ended_ : step.not_before;
    for (const StepIndex& earlier : step.after) {
      free_at = std::max(free_at, earlier ? played_[*earlier].done : 0);
    }
    Played now{begin + call.duration() - relief.from_call, free_at};
    if (is_wait(call) && step.submit == nullptr) {
      now.returned = std::max(begin, free_at) + call.end - std::max(call.begin, step.free_at);
    }
    if (const auto& work = step.work) {
      const Nanoseconds issued = std::min(begin + work->issued - call.begin, now.returned);
      now.done = ready_time(step, issued, free_at) + work->end - work->ready - relief.from_delay;
      all_ended_ = std::max(all_ended_, now.done);
    }
    if (const auto ended = end_of_blocking_work(step); ended && relief.from_call == 0) {
      // Reaching such a call sooner only makes it last longer.
      now.returned =
          std::max(now.returned, (step.work ? now.done : all_ended_) + call.end - *ended);
    }
    // A thread that only waits does so when the others are done, which the trace does not show.
    end_ = std::max({end_, is_wait(call) ? 0 : now.returned, now.done});
    played_.push_back(now);
  }

  /// How far ahead of the recording the step's thread is by now.
  [[nodiscard]] Nanoseconds lead_of_thread(const Step& step) const {
    const StepIndex& previous = step.previous_on_thread;
    return previous ? scene_.steps()[*previous].call->end - played_[*previous].returned : 0;
  }

  const Scene& scene_;
  std::vector<Played> played_;
  Nanoseconds all_ended_;
  Nanoseconds end_;
};

}  // namespace

std::optional<Toll> price(const Scene& scene, const std::vector<Relief>& reliefs, Room room) {
  const auto greatest = std::max_element(reliefs.begin(), reliefs.end(),
                                         [](auto& a, auto& b) { return a.total() < b.total(); });
  if (greatest == reliefs.end() || greatest->total() <= 0) {
    return std::nullopt;
  }
  const Nanoseconds recorded = Replay(scene).end_with(std::vector<Relief>(reliefs.size()));
  const Nanoseconds soonest =
      scene.burst().begin + (room == Room::limited ? scene.packed_time() : 0);
  const Nanoseconds saved = recorded - std::max(soonest, Replay(scene).end_with(reliefs));
  if (saved <= 0) {
    return std::nullopt;
  }
  const Step& worst = scene.steps()[greatest - reliefs.begin()];
  return Toll{static_cast<double>(saved), scene.places().of(*worst.call)};
}

}  // namespace cuperturb
