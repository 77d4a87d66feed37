// Interposes syscall(), through which libnuma and OpenMP runtimes set CPU masks.
#include "injection/witness/syscall.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdarg>

#include "injection/witness/affinity.hpp"
#include "injection/witness/lifecycle.hpp"
#include "injection/witness/modules.hpp"
#include "injection/witness/symbols.hpp"

namespace cuperturb::witness {
namespace {

constinit std::atomic<long (*)(long, ...)> next_syscall{nullptr};

/// Allocators call syscall() while they start up, when a symbol lookup could re-enter them.
long forward_syscall(long number, const SyscallArguments& a) {
  if (const auto next = next_syscall.load(std::memory_order_relaxed)) {
    return next(number, a[0], a[1], a[2], a[3], a[4], a[5]);
  }
  constexpr long max_error_number = 4095;
  const long result = raw_syscall(number, a);
  if (result < 0 && result >= -max_error_number) {
    errno = static_cast<int>(-result);
    return -1;
  }
  return result;
}

}  // namespace

long raw_syscall(long number, const SyscallArguments& arguments) {
  const auto [a0, a1, a2, a3, a4, a5] = arguments;
#if defined(__x86_64__)
  register long r10 asm("r10") = a3;
  register long r8 asm("r8") = a4;
  register long r9 asm("r9") = a5;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a0), "S"(a1), "d"(a2), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
#else
  register long x8 asm("x8") = number;
  register long x0 asm("x0") = a0;
  register long x1 asm("x1") = a1;
  register long x2 asm("x2") = a2;
  register long x3 asm("x3") = a3;
  register long x4 asm("x4") = a4;
  register long x5 asm("x5") = a5;
  asm volatile("svc 0"
               : "+r"(x0)
               : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
               : "memory");
  return x0;
#endif
}

pid_t current_thread_id() {
  return static_cast<pid_t>(raw_syscall(SYS_gettid, {}));
}

void find_next_syscall() {
  next_syscall = reinterpret_cast<long (*)(long, ...)>(next_symbol("syscall"));
}

CUPERTURB_INTERPOSER long syscall(long number, ...) noexcept {
  std::va_list list;
  va_start(list, number);
  SyscallArguments arguments{};
  for (long& argument : arguments) {
    argument = va_arg(list, long);
  }
  va_end(list);

  if (number != SYS_sched_setaffinity) {
    return forward_syscall(number, arguments);
  }
  ensure_started();
  const long result = forward_syscall(number, arguments);
  if (result == 0) {
    record_affinity_change(static_cast<pid_t>(arguments[0]),
                           module_at(__builtin_return_address(0)).file_name);
  }
  return result;
}

}  // namespace cuperturb::witness
