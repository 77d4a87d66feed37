#pragma once

#include <cuda_runtime_api.h>

#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

constexpr unsigned meeting_size = 2;

/// Kernels that run in turn all arrive, but only the last of them sees all the others.
struct Meeting {
  unsigned arrived = 0;
  unsigned saw_all = 0;
};

/// Launches one block that waits up to `patience_ns` for the rest of `meeting` and then, met or
/// not, runs for `work_ns`.
void launch_meet(cudaStream_t stream, Meeting* meeting, DeviceNs patience_ns, DeviceNs work_ns,
                 KernelSlot slot);

}  // namespace cuperturb::workloads
