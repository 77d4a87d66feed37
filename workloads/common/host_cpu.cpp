#include "workloads/common/host_cpu.hpp"

#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

namespace cuperturb::workloads {
namespace {

/// A mask for as many CPUs as Linux supports, which is more than one `cpu_set_t` holds.
struct CpuMask {
  static constexpr int capacity = 8192;
  static constexpr std::size_t bytes = capacity / 8;
  std::vector<cpu_set_t> sets = std::vector<cpu_set_t>(capacity / CPU_SETSIZE);
};

CpuMask allowed_cpus() {
  CpuMask mask;
  if (sched_getaffinity(0, CpuMask::bytes, mask.sets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read the allowed CPUs");
  }
  return mask;
}

}  // namespace

void work_on_host(std::chrono::microseconds duration) {
  // The thread's CPU-time clock is a system call, and coarse in some sandboxes. A longer step of
  // the ordinary clock than this means that the thread was off the CPU.
  constexpr std::chrono::nanoseconds longest_step{5000};
  std::chrono::nanoseconds worked{0};
  for (auto previous = std::chrono::steady_clock::now(); worked < duration;) {
    const auto now = std::chrono::steady_clock::now();
    worked += std::min<std::chrono::nanoseconds>(now - previous, longest_step);
    previous = now;
  }
}

std::size_t count_allowed_cpus() {
  return CPU_COUNT_S(CpuMask::bytes, allowed_cpus().sets.data());
}

void pin_to_one_cpu() {
  const CpuMask allowed = allowed_cpus();
  int cpu = CpuMask::capacity - 1;
  while (cpu > 0 && !CPU_ISSET_S(cpu, CpuMask::bytes, allowed.sets.data())) {
    --cpu;
  }
  CpuMask one;
  CPU_SET_S(cpu, CpuMask::bytes, one.sets.data());
  if (sched_setaffinity(0, CpuMask::bytes, one.sets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot pin a thread");
  }
}

}  // namespace cuperturb::workloads
