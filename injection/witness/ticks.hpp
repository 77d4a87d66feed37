// The witness's clock: the raw cycle counter where the kernel itself trusts it.
#pragma once

#include <atomic>
#include <cstdint>

#include "injection/common/trace_writer.hpp"
#include "injection/witness/cycle_counter.hpp"

namespace cuperturb::witness {

namespace ticks_detail {
inline constinit bool counter_is_stable = false;
inline constinit std::atomic<std::uint64_t> next_pair_due{0};
[[gnu::cold, gnu::noinline]] void append_due_pair(std::uint64_t now);
}  // namespace ticks_detail

/// Chooses the clock, before the first reading.
void start_ticks();

inline std::uint64_t ticks() noexcept {
  if (!ticks_detail::counter_is_stable) [[unlikely]] {
    return injection::monotonic_ns();
  }
  return read_cycle_counter();
}

/// Adds a clock pair whenever the process's age has doubled. However it ends, its records then lie
/// near enough to the last pair.
inline void keep_ticks_mapped(std::uint64_t now) {
  if (now >= ticks_detail::next_pair_due.load(std::memory_order_relaxed)) {
    ticks_detail::append_due_pair(now);
  }
}

}  // namespace cuperturb::witness
