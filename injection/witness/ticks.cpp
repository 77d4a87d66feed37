#include "injection/witness/ticks.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <string_view>

namespace cuperturb::witness {
namespace {

constinit std::uint64_t first_tick = 0;

bool kernel_uses_counter() {
  const int descriptor = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                              O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return false;
  }
  std::array<char, 32> text{};
  const ssize_t length = read(descriptor, text.data(), text.size());
  close(descriptor);
  const std::string_view source(text.data(), length > 0 ? length : 0);
  return source == "tsc\n" || source == "arch_sys_counter\n";
}

}  // namespace

void start_ticks() {
  ticks_detail::counter_is_stable = kernel_uses_counter();
  ticks_detail::next_pair_due = 0;
  first_tick = ticks();
}

void ticks_detail::append_due_pair(std::uint64_t now) {
  next_pair_due.store(now + (now - first_tick), std::memory_order_relaxed);
  injection::append_clock_pair();
}

}  // namespace cuperturb::witness
