#include "workloads/common/cuda_check.hpp"
#include "workloads/kernels/accumulate.hpp"
#include "workloads/kernels/device_clock.cuh"
#include "workloads/kernels/grid_stride.cuh"

namespace cuperturb::workloads {

__global__ void accumulate(std::uint32_t* values, std::size_t count, DeviceNs duration_ns,
                           KernelSlot slot) {
  const BlockTimer timer(slot);
  for (std::size_t index = first_index(); index < count; index += grid_stride()) {
    values[index] += accumulated_value(index, 1);
  }
  timer.last_for(duration_ns);
}

Grid full_accumulate_grid() {
  return full_grid(reinterpret_cast<const void*>(accumulate));
}

void launch_accumulate(cudaStream_t stream, Grid grid, std::uint32_t* values, std::size_t count,
                       DeviceNs duration_ns, KernelSlot slot) {
  accumulate<<<grid.blocks, grid.threads, 0, stream>>>(values, count, duration_ns, slot);
  check(cudaGetLastError(), "launch the kernel accumulate");
}

}  // namespace cuperturb::workloads
