#pragma once

#include <sys/types.h>

#include <array>

namespace cuperturb::witness {

using SyscallArguments = std::array<long, 6>;

/// Straight to the kernel: a failure is a negative error number, and errno is left alone.
long raw_syscall(long number, const SyscallArguments& arguments);

[[nodiscard]] pid_t current_thread_id();

void find_next_syscall();

}  // namespace cuperturb::witness
