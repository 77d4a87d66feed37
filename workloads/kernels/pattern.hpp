// Kernels that write, copy and read arrays of a known pattern, which holds no zero.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "workloads/common/grid.hpp"
#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

constexpr unsigned warp_lanes = 32;

/// Fills the GPU with any of these kernels, so that their times can be compared.
Grid full_pattern_grid();

/// For float, double and int.
template <typename T>
void launch_write_pattern(cudaStream_t stream, Grid grid, T* values, std::size_t count,
                          KernelSlot slot);

/// Each thread has one read under way at a time.
void launch_copy_floats(cudaStream_t stream, Grid grid, const float* source, float* destination,
                        std::size_t count, KernelSlot slot);

struct PatternRead {
  std::size_t count = 0;         ///< Elements in each array, read or not.
  unsigned lanes = warp_lanes;   ///< Of each warp's 32 elements, the first so many are read.
  unsigned* mismatch = nullptr;  ///< Set to one if a value is not the pattern's.
};

/// Each thread has one read of each array under way at a time. For float, double, and float with
/// int.
template <typename... T>
void launch_read_pattern(cudaStream_t stream, Grid grid, PatternRead read, KernelSlot slot,
                         const T*... arrays);

}  // namespace cuperturb::workloads
