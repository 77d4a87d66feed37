#include "analysis/replay/work_habits.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/model/thresholds.hpp"
#include "analysis/replay/dependency_graph.hpp"
#include "analysis/replay/untraced_times.hpp"

namespace cuperturb {
namespace {

Claim claim_of(const Operation& work, const Timeline& profile) {
  if (work.direction == CopyDirection::to_device || work.direction == CopyDirection::to_host) {
    return {{work.device, work.direction}, 1, work.duration()};
  }
  const auto size = size_of(work, profile);
  return {{work.device, CopyDirection::unknown},
          size ? size->room : 0,
          untraced_length(work, profile),
          profile.priority_of(work.stream)};
}

}  // namespace

WorkHabits::WorkHabits(const Timeline& profile) : profile_(profile) {
  const std::vector<Operation>& operations = profile.operations;
  habits_.reserve(operations.size());
  std::map<std::uint32_t, Nanoseconds> stream_ends;
  std::map<Engine, std::vector<std::size_t>> holders;
  std::vector<const Operation*> under_way;
  for (const Operation& work : operations) {
    std::erase_if(under_way, [&work](const Operation* each) { return each->end <= work.start; });
    Habit habit{thresholds.plain_handover_latency, claim_of(work, profile),
                std::ranges::any_of(under_way, [&work](const Operation* each) {
                  return each->correlation < work.correlation;
                })};
    under_way.push_back(&work);
    if (const auto [end, is_first] = stream_ends.try_emplace(work.stream, work.end); !is_first) {
      habit.lag = std::min(habit.lag, work.start - std::exchange(end->second, work.end));
    }
    if (habit.claim.share > 0) {
      std::vector<std::size_t>& running = holders[habit.claim.engine];
      std::erase_if(running, [&](std::size_t each) { return operations[each].end <= work.start; });
      double held =
          std::accumulate(running.begin(), running.end(), 0.0,
                          [this](double sum, auto i) { return sum + habits_[i].claim.share; });
      // Work that was seen to let other work in had given up its room by then, as a kernel does
      // in its last wave. Their durations include what sharing cost them.
      for (; held > 1 - thresholds.free_room; running.erase(running.begin())) {
        Claim& oldest = habits_[running.front()].claim;
        oldest.length = work.start - operations[running.front()].start;
        held -= oldest.share;
      }
      running.push_back(habits_.size());
    }
    habits_.push_back(habit);
  }
}

bool WorkHabits::joins_earlier_work(const Operation& work) const {
  return habits_[&work - profile_.operations.data()].joins_earlier_work;
}

Task WorkHabits::task_of(Operations work) const {
  if (work.empty()) {
    return {};
  }
  const Habit& first = habits_[work.front() - profile_.operations.data()];
  if (work.size() == 1) {
    return {
        .lag = first.lag, .length = untraced_length(*work.front(), profile_), .claim = first.claim};
  }
  Task task{.lag = thresholds.plain_handover_latency};
  for (const Window time : untraced_times(work, profile_)) {
    task.length = std::max(task.length, time.end);
  }
  return task;
}

}  // namespace cuperturb
