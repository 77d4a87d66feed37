#include "workloads/common/cuda_check.hpp"
#include "workloads/kernels/device_clock.cuh"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {

__global__ void spin(DeviceNs duration_ns, KernelStamp* stamp) {
  const BlockTimer timer(stamp);
  timer.last_for(duration_ns);
}

void launch_spin(cudaStream_t stream, DeviceNs duration_ns, KernelStamp* stamp) {
  spin<<<1, 1, 0, stream>>>(duration_ns, stamp);
  check(cudaGetLastError(), "launch the kernel spin");
}

}  // namespace cuperturb::workloads
