#pragma once

#include <cstdint>
#include <vector>

#include "analysis/model/time.hpp"
#include "cuperturb/trace_format.hpp"

namespace cuperturb {

/// Maps a writer's ticks to CLOCK_MONOTONIC by the line through its two most distant clock pairs.
class TraceClock {
 public:
  explicit TraceClock(const std::vector<format::ClockPair>& pairs);

  [[nodiscard]] Nanoseconds operator()(std::uint64_t ticks) const;
  /// It never ends before it begins, though damaged ticks can wrap around.
  [[nodiscard]] Window window(std::uint64_t begin, std::uint64_t end) const;

 private:
  format::ClockPair origin_{};
  Nanoseconds origin_time_ = 0;
  double nanoseconds_per_tick_ = 1;
};

/// Keeps a time from a damaged file in a range where sums of durations cannot overflow.
Nanoseconds plausible_time(double nanoseconds);

}  // namespace cuperturb
