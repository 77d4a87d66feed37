#include "workloads/common/cuda_check.hpp"
#include "workloads/kernels/device_clock.cuh"
#include "workloads/kernels/meet.hpp"

namespace cuperturb::workloads {

__global__ void meet(Meeting* meeting, DeviceNs patience_ns, DeviceNs work_ns, KernelSlot slot) {
  const BlockTimer timer(slot);
  atomicAdd(&meeting->arrived, 1U);
  // Adding zero is a read that neither the compiler nor a cache can answer with an old value.
  const auto all_arrived = [meeting] { return atomicAdd(&meeting->arrived, 0U) == meeting_size; };
  if (spin_until(device_now_ns() + patience_ns, all_arrived)) {
    atomicAdd(&meeting->saw_all, 1U);
  }
  spin_until(device_now_ns() + work_ns);
}

void launch_meet(cudaStream_t stream, Meeting* meeting, DeviceNs patience_ns, DeviceNs work_ns,
                 KernelSlot slot) {
  meet<<<1, 1, 0, stream>>>(meeting, patience_ns, work_ns, slot);
  check(cudaGetLastError(), "launch the kernel meet");
}

}  // namespace cuperturb::workloads
