#pragma once

#include <cuda_runtime_api.h>

#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

/// Launches one block that runs for `duration_ns` on any GPU, and leaves the rest of it free.
void launch_spin(cudaStream_t stream, DeviceNs duration_ns, KernelStamp* stamp);

}  // namespace cuperturb::workloads
