// Plain arithmetic, which takes less time the more of the GPU it is spread over.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "workloads/common/grid.hpp"
#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

Grid full_scramble_grid();

/// Launches a kernel that sets each `values[index]` to `scrambled(seed_of(index), rounds)`.
void launch_scramble(cudaStream_t stream, Grid grid, std::uint32_t* values, std::size_t count,
                     int rounds, KernelSlot slot);

__host__ __device__ constexpr std::uint32_t seed_of(std::size_t index) {
  return static_cast<std::uint32_t>((index + 1) * 0x9E3779B97F4A7C15U >> 32);
}

/// Xorshift. It is linear, so the XOR of many results is the result for the XOR of their seeds.
__host__ __device__ constexpr std::uint32_t scrambled(std::uint32_t value, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    value ^= value << 13;
    value ^= value >> 17;
    value ^= value << 5;
  }
  return value;
}

}  // namespace cuperturb::workloads
