#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace cuperturb {

/// A moment on CLOCK_MONOTONIC, or the distance between two.
using Nanoseconds = std::int64_t;

inline constexpr Nanoseconds microsecond = 1'000;
inline constexpr Nanoseconds millisecond = 1'000'000;
inline constexpr Nanoseconds second = 1'000'000'000;

struct Window {
  Nanoseconds begin = 0;
  Nanoseconds end = 0;

  static constexpr Window all_time() { return {0, std::numeric_limits<Nanoseconds>::max()}; }

  [[nodiscard]] Nanoseconds length() const { return end - begin; }
  [[nodiscard]] Nanoseconds shared_with(Window other) const {
    return std::max<Nanoseconds>(0, std::min(end, other.end) - std::max(begin, other.begin));
  }
  [[nodiscard]] bool holds(Nanoseconds time) const { return begin <= time && time < end; }
};

}  // namespace cuperturb
