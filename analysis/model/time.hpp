#pragma once

#include <cstdint>

namespace cuperturb {

/// A moment on CLOCK_MONOTONIC, or the distance between two.
using Nanoseconds = std::int64_t;

inline constexpr Nanoseconds microsecond = 1'000;
inline constexpr Nanoseconds millisecond = 1'000'000;
inline constexpr Nanoseconds second = 1'000'000'000;

struct Window {
  Nanoseconds begin = 0;
  Nanoseconds end = 0;

  [[nodiscard]] bool holds(Nanoseconds time) const { return begin <= time && time < end; }
};

}  // namespace cuperturb
