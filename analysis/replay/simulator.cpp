#include "analysis/replay/simulator.hpp"

#include <algorithm>

#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

Nanoseconds ready_at(const Task& task) {
  return std::max(task.earliest, task.free_at + task.lag);
}

}  // namespace

void Simulator::State::follow(const State& ahead) {
  task.free_at = std::max(task.free_at, ahead.start + ahead.task.length);
  last_start_ahead = std::max(last_start_ahead, ahead.start);
}

Nanoseconds Simulator::Room::next_opening(Nanoseconds time) const {
  time = std::max(time, last_start);
  double left = held;
  for (const auto& [until, share] : held_until) {
    if (until > time && left <= 1 - thresholds.free_room) {
      break;
    }
    time = std::max(time, until);
    left -= share;
  }
  return time;
}

void Simulator::Room::admit(const Claim& claim, Nanoseconds time) {
  last_start = time;
  for (auto first = held_until.begin(); first != held_until.end() && first->first <= time;
       first = held_until.erase(first)) {
    held -= first->second;
  }
  held_until.emplace(time + claim.length, claim.share);
  held += claim.share;
}

std::size_t Simulator::add(const Task& task, std::span<const std::size_t> after) {
  const std::size_t index = states_.size();
  State& state = states_.emplace_back(State{.task = task});
  for (const std::size_t earlier : after) {
    State& ahead = states_[earlier];
    if (ahead.has_started) {
      state.follow(ahead);
    } else {
      edges_.push_back({index, std::exchange(ahead.first_follower, edges_.size())});
      ++state.waits_for;
    }
  }
  if (state.waits_for == 0 && task.claim.share == 0) {
    start(index, ready_at(state.task));
  } else if (state.waits_for == 0) {
    make_ready(index);
  }
  return index;
}

Window Simulator::time_of(std::size_t task) {
  const State& asked = states_[task];
  while (!asked.has_started) {
    start_next();
  }
  return {asked.start, asked.start + asked.task.length};
}

bool Simulator::has_ended_by(std::size_t task, Nanoseconds time) {
  while (!ready_.empty() && ready_.top().next_try <= time) {
    start_next();
  }
  return states_[task].has_started && time_of(task).end <= time;
}

void Simulator::make_ready(std::size_t index) {
  const Task& task = states_[index].task;
  ready_.push({ready_at(task), task.claim.priority, ready_at(task), index});
}

void Simulator::start_next() {
  Ready next = ready_.top();
  ready_.pop();
  const State& state = states_[next.task];
  if (const Task& task = state.task; task.claim.share > 0) {
    Room& room = rooms_[task.claim.engine];
    const Nanoseconds lag =
        task.lag + (room.last_start > state.last_start_ahead ? task.switch_lag : 0);
    if (const Nanoseconds opening = room.next_opening(std::max(next.next_try, task.free_at + lag));
        opening > next.next_try) {
      next.next_try = opening;
      ready_.push(next);
      return;
    }
    room.admit(task.claim, next.next_try);
  }
  start(next.task, next.next_try);
}

void Simulator::start(std::size_t index, Nanoseconds time) {
  State& state = states_[index];
  state.start = time;
  state.has_started = true;
  for (std::size_t edge = state.first_follower; edge != no_edge; edge = edges_[edge].next) {
    State& follower = states_[edges_[edge].follower];
    follower.follow(state);
    if (--follower.waits_for == 0) {
      make_ready(edges_[edge].follower);
    }
  }
}

}  // namespace cuperturb
