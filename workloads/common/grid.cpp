#include "workloads/common/grid.hpp"

#include "workloads/common/cuda_check.hpp"

namespace cuperturb::workloads {

Grid full_grid(const void* kernel) {
  // Divides the 1024, 1536 or 2048 threads that a multiprocessor holds, and so leaves no room over.
  constexpr int threads = 512;
  int blocks_each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, kernel, threads, 0),
        "find the occupancy of a kernel");
  return {static_cast<unsigned>(device_attribute(cudaDevAttrMultiProcessorCount) * blocks_each),
          threads};
}

Grid slim_grid() {
  return {static_cast<unsigned>(device_attribute(cudaDevAttrMultiProcessorCount)), 256};
}

}  // namespace cuperturb::workloads
