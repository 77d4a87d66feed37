#pragma once

#include <atomic>

namespace cuperturb::witness {

namespace lifecycle_detail {
inline constinit std::atomic<bool> started{false};
void start();
}  // namespace lifecycle_detail

/// Opens the trace. The constructors of the program's libraries run before ours and may already
/// start threads or set masks, so whatever records anything calls this first.
inline void ensure_started() {
  if (!lifecycle_detail::started.load(std::memory_order_relaxed)) {
    lifecycle_detail::start();
  }
}

}  // namespace cuperturb::witness
