// Kineto's JSON gives times in microseconds since 1970, or since its base time.
#pragma once

#include "analysis/model/time.hpp"

namespace cuperturb {

/// In 2096. A time and the base time can then be added.
inline constexpr Nanoseconds latest_kineto_time = 4'000'000'000 * second;

inline constexpr int places_to_nanoseconds = 3;

}  // namespace cuperturb
