#include "workloads/common/cuda_check.hpp"
#include "workloads/kernels/device_clock.cuh"
#include "workloads/kernels/grid_stride.cuh"
#include "workloads/kernels/scramble.hpp"

namespace cuperturb::workloads {

__global__ void scramble(std::uint32_t* values, std::size_t count, int rounds, KernelSlot slot) {
  const BlockTimer timer(slot);
  for (std::size_t index = first_index(); index < count; index += grid_stride()) {
    values[index] = scrambled(seed_of(index), rounds);
  }
}

Grid full_scramble_grid() {
  return full_grid(reinterpret_cast<const void*>(scramble));
}

void launch_scramble(cudaStream_t stream, Grid grid, std::uint32_t* values, std::size_t count,
                     int rounds, KernelSlot slot) {
  scramble<<<grid.blocks, grid.threads, 0, stream>>>(values, count, rounds, slot);
  check(cudaGetLastError(), "launch the kernel scramble");
}

}  // namespace cuperturb::workloads
