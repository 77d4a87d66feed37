// What the tests know about recorded_program.
#pragma once

#include <cstddef>

namespace cuperturb::testing::recorded_program {

/// Of every scenario that ends normally. It is not zero, so that a changed status shows.
inline constexpr int exit_status = 7;
inline constexpr std::size_t short_kernels = 10;
/// More kernel records than all of the recorder's buffers hold.
inline constexpr std::size_t flood_kernels = 250'000;
inline constexpr std::size_t threads = 8;
inline constexpr std::size_t kernels_per_thread = 2000;

}  // namespace cuperturb::testing::recorded_program
