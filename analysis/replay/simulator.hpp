// The one simulator of the GPU: when does work run, given what it waits for?
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <queue>
#include <span>
#include <utility>
#include <vector>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

/// A device's copy engine for one direction. CopyDirection::unknown stands for its multiprocessors.
using Engine = std::pair<std::uint8_t, CopyDirection>;

/// What work takes from other work as it starts.
struct Claim {
  Engine engine{};
  double share = 0;  ///< Work that claims nothing never waits for room either.
  Nanoseconds length = 0;
  std::int32_t priority = 0;  ///< As in CUDA, the lower goes first.
};

/// A piece of work, or a mere point on a stream.
struct Task {
  static constexpr Nanoseconds any_time = std::numeric_limits<Nanoseconds>::min() / 2;

  Nanoseconds earliest = any_time;  ///< As far as the host is concerned.
  Nanoseconds free_at = any_time;   ///< When the work ahead of it that is no task has ended.
  Nanoseconds lag = 0;              ///< After all the work ahead. Negative for a dependent launch.
  Nanoseconds length = 0;
  Claim claim{};
  /// Added to `lag` if its engine has started other work since the work ahead.
  Nanoseconds switch_lag = 0;
};

/// Tasks that wait for room get it by their priority, and then in the order in which they became
/// ready. So it runs no further than it is asked to: one that is added later may still come first.
class Simulator {
 public:
  explicit Simulator(std::size_t expected_tasks = 0) { states_.reserve(expected_tasks); }

  /// Tasks are numbered from zero, and `after` names earlier ones.
  std::size_t add(const Task& task, std::span<const std::size_t> after);
  Window time_of(std::size_t task);
  /// No task that is added later may be ready before `time`.
  bool has_ended_by(std::size_t task, Nanoseconds time);

 private:
  static constexpr std::size_t no_edge = std::numeric_limits<std::size_t>::max();

  struct State {
    Task task;
    Nanoseconds start = 0;
    Nanoseconds last_start_ahead = Task::any_time;
    std::size_t first_follower = no_edge;
    std::uint32_t waits_for = 0;  // so many tasks that have not started
    bool has_started = false;

    void follow(const State& ahead);
  };
  struct Edge {
    std::size_t follower = 0;
    std::size_t next = no_edge;
  };
  struct Room {
    Nanoseconds last_start = Task::any_time;
    std::multimap<Nanoseconds, double> held_until;
    double held = 0;

    /// The first moment from `time` on at which there is room.
    [[nodiscard]] Nanoseconds next_opening(Nanoseconds time) const;
    void admit(const Claim& claim, Nanoseconds time);
  };
  struct Ready {
    Nanoseconds next_try = 0;
    std::int32_t priority = 0;
    Nanoseconds since = 0;
    std::size_t task = 0;

    auto operator<=>(const Ready&) const = default;
  };

  void make_ready(std::size_t index);
  void start_next();
  void start(std::size_t index, Nanoseconds time);

  std::vector<State> states_;
  std::vector<Edge> edges_;
  std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready_;
  std::map<Engine, Room> rooms_;
};

}  // namespace cuperturb
