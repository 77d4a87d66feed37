// The calling thread's use of the host's CPUs.
#pragma once

#include <chrono>
#include <cstddef>

namespace cuperturb::workloads {

/// Keeps the thread busy until it has run for `duration`. Time spent off the CPU does not count.
void work_on_host(std::chrono::microseconds duration);

std::size_t count_allowed_cpus();

/// Confines the thread to the last CPU it is allowed, which is the same in every run.
void pin_to_one_cpu();

}  // namespace cuperturb::workloads
