// What a profile shows of its work that holds without the profiler too.
#pragma once

#include <vector>

#include "analysis/model/trace.hpp"
#include "analysis/replay/simulator.hpp"

namespace cuperturb {

/// Points into the timeline.
class WorkHabits {
 public:
  explicit WorkHabits(const Timeline& profile);

  /// For the work of one submit, without the times that depend on other tasks.
  [[nodiscard]] Task task_of(Operations work) const;
  /// Whether it started while work that was submitted before it was still running.
  [[nodiscard]] bool joins_earlier_work(const Operation& work) const;

 private:
  struct Habit {
    Nanoseconds lag = 0;
    Claim claim;
    bool joins_earlier_work = false;
  };

  const Timeline& profile_;
  std::vector<Habit> habits_;  // for each operation
};

}  // namespace cuperturb
