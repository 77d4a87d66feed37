// Keeps the program's driver calls apart from what the witness itself does in its midst.
#pragma once

#include <unistd.h>

#include <atomic>
#include <cstdint>

#include "injection/common/trace_writer.hpp"

namespace cuperturb::witness {

/// Each side announces itself before it looks for the other, so at least one of them sees the
/// other.
class Gate {
 public:
  void enter() {
    ++inside_;
    if (closed_) {
      await_opening();
    }
  }
  void leave() { --inside_; }

  bool try_close() {
    if (closed_.exchange(true)) {
      return false;
    }
    breached_ = false;
    const bool is_empty = inside_ == 0;
    closed_ = is_empty;
    return is_empty;
  }
  void open() { closed_ = false; }
  [[nodiscard]] bool was_breached() const { return breached_; }

 private:
  void await_opening() {
    // A held thread may own a lock that the other side needs, such as the loader's.
    constexpr std::uint64_t longest_hold_ns = 5'000'000'000;
    constexpr useconds_t pause_us = 200;
    const std::uint64_t give_up_ns = injection::monotonic_ns() + longest_hold_ns;
    while (closed_ && !breached_) {
      usleep(pause_us);
      if (injection::monotonic_ns() > give_up_ns) {
        breached_ = true;
      }
    }
  }

  std::atomic<int> inside_{0};
  std::atomic<bool> closed_{false};
  std::atomic<bool> breached_{false};
};

/// Every call but a wait passes it while the canary is on duty.
inline constinit Gate program_gate;

}  // namespace cuperturb::witness
