#include "workloads/common/cuda_check.hpp"
#include "workloads/kernels/accumulate.hpp"
#include "workloads/kernels/device_clock.cuh"

namespace cuperturb::workloads {

// Divides the 1024, 1536 or 2048 threads that a multiprocessor holds, and so leaves no room over.
constexpr int threads_per_block = 512;

__global__ void accumulate(std::uint32_t* values, std::size_t count, DeviceNs duration_ns,
                           KernelStamp* stamp) {
  const BlockTimer timer(stamp);
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t index = first; index < count; index += stride) {
    values[index] += accumulated_value(index, 1);
  }
  timer.last_for(duration_ns);
}

unsigned blocks_that_fill_the_gpu() {
  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0),
        "count the multiprocessors");
  int blocks_each = 0;
  check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, accumulate, threads_per_block, 0),
      "find the occupancy of the kernel accumulate");
  return static_cast<unsigned>(multiprocessors * blocks_each);
}

void launch_accumulate(cudaStream_t stream, unsigned blocks, std::uint32_t* values,
                       std::size_t count, DeviceNs duration_ns, KernelStamp* stamp) {
  accumulate<<<blocks, threads_per_block, 0, stream>>>(values, count, duration_ns, stamp);
  check(cudaGetLastError(), "launch the kernel accumulate");
}

}  // namespace cuperturb::workloads
