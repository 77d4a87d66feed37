#include <array>
#include <utility>

#include "workloads/common/cuda_check.hpp"
#include "workloads/kernels/device_clock.cuh"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {

__global__ void spin(DeviceNs duration_ns, KernelSlot slot) {
  const BlockTimer timer(slot);
  timer.last_for(duration_ns);
}

template <std::size_t variant>
__global__ void spin_variant(DeviceNs duration_ns, KernelSlot slot) {
  const BlockTimer timer(slot);
  timer.last_for(duration_ns);
}

__global__ void spin_in_graph(DeviceNs duration_ns, ReplayedSlot slot) {
  const std::size_t offset = atomicAdd(slot.replays, 1U) * slot.stride;
  const BlockTimer timer({slot.first.stamp + offset, slot.first.ended + offset});
  timer.last_for(duration_ns);
}

__global__ void dependent_spin(DeviceNs duration_ns, volatile unsigned* count, KernelSlot slot) {
  const BlockTimer timer(slot);
  timer.last_for(duration_ns / 2);
#if __CUDA_ARCH__ >= 900
  // Waiting first keeps the successors from all starting at once, to pile up in this wait.
  asm volatile("griddepcontrol.wait;" : : : "memory");
  asm volatile("griddepcontrol.launch_dependents;" : : : "memory");
#endif
  const unsigned count_before = *count;
  spin_until(device_now_ns() + (duration_ns - duration_ns / 2));
  *count = count_before + 1;
}

namespace {

using SpinKernel = void (*)(DeviceNs, KernelSlot);

template <std::size_t... variants>
std::array<SpinKernel, spin_variants> list_variants(std::index_sequence<variants...>) {
  return {spin_variant<variants>...};
}

}  // namespace

Grid full_spin_grid() {
  return full_grid(reinterpret_cast<const void*>(spin));
}

void launch_spin(cudaStream_t stream, Grid grid, DeviceNs duration_ns, KernelSlot slot) {
  spin<<<grid.blocks, grid.threads, 0, stream>>>(duration_ns, slot);
  check(cudaGetLastError(), "launch the kernel spin");
}

void launch_spin_variant(cudaStream_t stream, std::size_t variant, Grid grid, DeviceNs duration_ns,
                         KernelSlot slot) {
  static const auto kernels = list_variants(std::make_index_sequence<spin_variants>());
  void* arguments[] = {&duration_ns, &slot};
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernels.at(variant)), dim3(grid.blocks),
                         dim3(grid.threads), arguments, 0, stream),
        "launch the kernel spin_variant");
}

cudaGraphNode_t add_spin_node(cudaGraph_t graph, cudaGraphNode_t predecessor, DeviceNs duration_ns,
                              ReplayedSlot slot) {
  void* arguments[] = {&duration_ns, &slot};
  cudaKernelNodeParams parameters{};
  parameters.func = reinterpret_cast<void*>(spin_in_graph);
  parameters.gridDim = dim3(1);
  parameters.blockDim = dim3(1);
  parameters.kernelParams = arguments;
  const bool follows = predecessor != nullptr;
  cudaGraphNode_t node = nullptr;
  check(cudaGraphAddKernelNode(&node, graph, follows ? &predecessor : nullptr, follows ? 1 : 0,
                               &parameters),
        "add a kernel to a graph");
  return node;
}

bool has_dependent_launch() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(dependent_spin)),
        "examine the kernel dependent_spin");
  return attributes.ptxVersion >= 90;
}

void launch_dependent_spin(cudaStream_t stream, DeviceNs duration_ns, unsigned* count,
                           KernelSlot slot) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(1);
  config.blockDim = dim3(1);
  config.stream = stream;
  config.attrs = &attribute;
  config.numAttrs = 1;
  void* arguments[] = {&duration_ns, &count, &slot};
  check(cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(dependent_spin), arguments),
        "launch the kernel dependent_spin");
}

}  // namespace cuperturb::workloads
