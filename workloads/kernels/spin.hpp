// Kernels that run for a set time on any GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "workloads/common/grid.hpp"
#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

Grid full_spin_grid();

void launch_spin(cudaStream_t stream, Grid grid, DeviceNs duration_ns, KernelSlot slot);

constexpr std::size_t spin_variants = 32;

/// As `launch_spin`, but each variant is a kernel of its own, which the driver loads on its own.
void launch_spin_variant(cudaStream_t stream, std::size_t variant, Grid grid, DeviceNs duration_ns,
                         KernelSlot slot);

/// A graph's parameters stay the same from launch to launch, so each node finds its own slot.
struct ReplayedSlot {
  KernelSlot first;
  std::size_t stride = 0;       ///< From the slot of one launch to that of the next.
  unsigned* replays = nullptr;  ///< The node's own counter in device memory, zero at first.
};

/// Adds a one-block kernel that follows `predecessor`, or starts a branch if that is null.
cudaGraphNode_t add_spin_node(cudaGraph_t graph, cudaGraphNode_t predecessor, DeviceNs duration_ns,
                              ReplayedSlot slot);

/// False before compute capability 9.0, or if the kernels were built only for such GPUs.
bool has_dependent_launch();

/// Launches one block whose first half overlaps the second half of the one before it in `stream`.
/// Its second half adds one to `*count`, and would lose that if two second halves overlapped.
void launch_dependent_spin(cudaStream_t stream, DeviceNs duration_ns, unsigned* count,
                           KernelSlot slot);

}  // namespace cuperturb::workloads
