#include "analysis/read/native/trace_clock.hpp"

#include <algorithm>
#include <cmath>

namespace cuperturb {

TraceClock::TraceClock(const std::vector<format::ClockPair>& pairs) {
  format::ClockPair last{};
  for (const format::ClockPair& pair : pairs) {
    if (pair.ticks == 0 || pair.monotonic_ns == 0) {
      continue;
    }
    if (origin_.ticks == 0 || pair.monotonic_ns < origin_.monotonic_ns) {
      origin_ = pair;
    }
    if (pair.monotonic_ns > last.monotonic_ns) {
      last = pair;
    }
  }
  origin_time_ = plausible_time(static_cast<double>(origin_.monotonic_ns));
  if (last.ticks > origin_.ticks) {
    nanoseconds_per_tick_ = static_cast<double>(last.monotonic_ns - origin_.monotonic_ns) /
                            static_cast<double>(last.ticks - origin_.ticks);
  }
}

Nanoseconds TraceClock::operator()(std::uint64_t ticks) const {
  const auto elapsed = static_cast<std::int64_t>(ticks - origin_.ticks);
  return origin_time_ + plausible_time(static_cast<double>(elapsed) * nanoseconds_per_tick_);
}

Window TraceClock::window(std::uint64_t begin, std::uint64_t end) const {
  const Nanoseconds first = (*this)(begin);
  return {first, std::max(first, (*this)(std::max(begin, end)))};
}

Nanoseconds plausible_time(double nanoseconds) {
  constexpr double thirty_years = 1e18;
  const double time = std::clamp(nanoseconds, -thirty_years, thirty_years);
  // std::llround would be a library call, twice for each record.
  return static_cast<Nanoseconds>(time + std::copysign(0.5, time));
}

}  // namespace cuperturb
