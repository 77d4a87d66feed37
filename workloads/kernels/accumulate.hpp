#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "workloads/common/grid.hpp"
#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

Grid full_accumulate_grid();

/// Launches a kernel that makes one pass over `values` and runs for at least `duration_ns`.
void launch_accumulate(cudaStream_t stream, Grid grid, std::uint32_t* values, std::size_t count,
                       DeviceNs duration_ns, KernelSlot slot);

/// What `values[index]` holds after so many passes, if it began as zero.
__host__ __device__ constexpr std::uint32_t accumulated_value(std::size_t index,
                                                              std::size_t passes) {
  return static_cast<std::uint32_t>((index + 1) * passes);
}

}  // namespace cuperturb::workloads
