// Arithmetic on the stamps that kernels leave.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

/// The host's view of one call that launched a kernel or a graph.
struct LaunchCall {
  const void* stream = nullptr;
  bool returned_early = false;  ///< Before all of its kernels had ended.
};

struct KernelTimes {
  std::vector<KernelStamp> stamps;  ///< In the order of launch.
  DeviceNs clock_step_ns = 0;       ///< The smallest step the device's clock was seen to take.
  std::vector<LaunchCall> launches;
  std::size_t kernels_per_launch = 1;
};

/// Throws a `Failure` unless every block of every kernel ran exactly once.
void check_stamps(std::span<const KernelStamp> stamps);

/// Throws a `Failure` if a kernel ended sooner than it was told to.
void check_durations(std::span<const KernelStamp> stamps, DeviceNs least_ns);

DeviceNs summed_ns(std::span<const KernelStamp> stamps);

/// The time in which at least one of the kernels ran.
DeviceNs busy_ns(std::span<const KernelStamp> stamps);

/// Summed over busy time. Empty without kernels, or if they are too short for the clock to time.
std::optional<double> kernels_at_once(std::span<const KernelStamp> stamps, DeviceNs clock_step_ns);

}  // namespace cuperturb::workloads
