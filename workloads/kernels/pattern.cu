#include "workloads/common/cuda_check.hpp"
#include "workloads/kernels/device_clock.cuh"
#include "workloads/kernels/grid_stride.cuh"
#include "workloads/kernels/pattern.hpp"

namespace cuperturb::workloads {

template <typename T>
__device__ T pattern_at(std::size_t index) {
  constexpr unsigned exact_in_a_float = (1U << 23) - 1;
  return static_cast<T>((static_cast<unsigned>(index) & exact_in_a_float) + 1);
}

template <typename T>
__global__ void write_pattern(T* values, std::size_t count, KernelSlot slot) {
  const BlockTimer timer(slot);
  for (std::size_t index = first_index(); index < count; index += grid_stride()) {
    values[index] = pattern_at<T>(index);
  }
}

// Unrolled, these two loops would issue several reads at once and hide the latency they measure.

__global__ void copy_floats(const float* source, float* destination, std::size_t count,
                            KernelSlot slot) {
  const BlockTimer timer(slot);
#pragma unroll 1
  for (std::size_t index = first_index(); index < count; index += grid_stride()) {
    destination[index] = source[index];
  }
}

template <typename... T>
__global__ void read_pattern(PatternRead read, KernelSlot slot, const T*... arrays) {
  const BlockTimer timer(slot);
  unsigned mismatches = 0;
  if (threadIdx.x % warp_lanes < read.lanes) {
#pragma unroll 1
    for (std::size_t index = first_index(); index < read.count; index += grid_stride()) {
      mismatches += (static_cast<unsigned>(arrays[index] != pattern_at<T>(index)) + ...);
    }
  }
  if (mismatches != 0) {
    atomicMax(read.mismatch, 1U);
  }
}

Grid full_pattern_grid() {
  // The one that needs the most registers.
  void (*const kernel)(PatternRead, KernelSlot, const float*, const int*) =
      read_pattern<float, int>;
  return full_grid(reinterpret_cast<const void*>(kernel));
}

template <typename T>
void launch_write_pattern(cudaStream_t stream, Grid grid, T* values, std::size_t count,
                          KernelSlot slot) {
  write_pattern<<<grid.blocks, grid.threads, 0, stream>>>(values, count, slot);
  check(cudaGetLastError(), "launch the kernel write_pattern");
}

void launch_copy_floats(cudaStream_t stream, Grid grid, const float* source, float* destination,
                        std::size_t count, KernelSlot slot) {
  copy_floats<<<grid.blocks, grid.threads, 0, stream>>>(source, destination, count, slot);
  check(cudaGetLastError(), "launch the kernel copy_floats");
}

template <typename... T>
void launch_read_pattern(cudaStream_t stream, Grid grid, PatternRead read, KernelSlot slot,
                         const T*... arrays) {
  read_pattern<<<grid.blocks, grid.threads, 0, stream>>>(read, slot, arrays...);
  check(cudaGetLastError(), "launch the kernel read_pattern");
}

template void launch_write_pattern(cudaStream_t, Grid, float*, std::size_t, KernelSlot);
template void launch_write_pattern(cudaStream_t, Grid, double*, std::size_t, KernelSlot);
template void launch_write_pattern(cudaStream_t, Grid, int*, std::size_t, KernelSlot);
template void launch_read_pattern(cudaStream_t, Grid, PatternRead, KernelSlot, const float*);
template void launch_read_pattern(cudaStream_t, Grid, PatternRead, KernelSlot, const double*);
template void launch_read_pattern(cudaStream_t, Grid, PatternRead, KernelSlot, const float*,
                                  const int*);

}  // namespace cuperturb::workloads
