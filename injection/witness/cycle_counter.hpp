#pragma once

#include <cstdint>

namespace cuperturb::witness {

inline std::uint64_t read_cycle_counter() noexcept {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  std::uint64_t count = 0;
  asm volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(count));
  return count;
#endif
}

}  // namespace cuperturb::witness
