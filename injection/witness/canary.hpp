// Decides when the canary probes: just after the program's 1st, 2nd, 4th... wait for its work,
// and if asked to, when a profiler opens its window, or ten times a second.
//
// A probe needs the GPU to itself. Behind other work it would fail for no fault of a profiler's,
// or wait forever for a kernel that is waiting for this thread. So it is put off while any of the
// program's work is unfinished, and the program's other threads are held at their next call.
#pragma once

#include <atomic>

#include "injection/witness/call_layout.hpp"

namespace cuperturb::witness {

namespace canary_detail {
inline constinit std::atomic<bool> is_enabled{false};
}  // namespace canary_detail

/// Reads the environment and starts afresh, also in a forked child.
void start_canary();

[[nodiscard]] inline bool is_canary_enabled() {
  return canary_detail::is_enabled.load(std::memory_order_relaxed);
}

void note_profilers_window(bool is_open);

/// These enclose each call that the program itself makes.
void canary_before_call(const format::CallRecord& call, Effect effect);
void canary_after_call(const format::CallRecord& call);

}  // namespace cuperturb::witness
