#pragma once

#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

/// Launches, on the default stream, a kernel that writes the smallest step it sees the device's
/// clock take, or zero if the clock stands still.
void launch_measure_clock_step(DeviceNs* step_ns);

}  // namespace cuperturb::workloads
