// The indices of a thread in a loop that spreads an array over the whole grid.
#pragma once

#include <cstddef>

namespace cuperturb::workloads {

__device__ inline std::size_t first_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline std::size_t grid_stride() {
  return std::size_t{gridDim.x} * blockDim.x;
}

}  // namespace cuperturb::workloads
