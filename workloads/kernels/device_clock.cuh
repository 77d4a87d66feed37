// The device's own clock. Unlike clock64(), %globaltimer is common to all multiprocessors and does
// not follow their frequency. It moves in steps, of about a microsecond on some GPUs.
#pragma once

#include "workloads/common/kernel_stamp.hpp"

namespace cuperturb::workloads {

__device__ inline DeviceNs device_now_ns() {
  DeviceNs now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now) : : "memory");
  return now;
}

/// Polls until `done()` or the deadline, and tells whether it was `done()`.
template <typename Condition>
__device__ bool spin_until(DeviceNs deadline_ns, Condition done) {
  // Ends the spin even if the clock stands still. A poll takes over a nanosecond, so a clock that
  // moves every millisecond or faster always comes first.
  constexpr DeviceNs spare_polls = 1'000'000;
  const DeviceNs begin_ns = device_now_ns();
  DeviceNs polls_left = spare_polls + (deadline_ns > begin_ns ? deadline_ns - begin_ns : 0);
  while (!done()) {
    if (device_now_ns() >= deadline_ns || --polls_left == 0) {
      return false;
    }
  }
  return true;
}

__device__ inline void spin_until(DeviceNs deadline_ns) {
  spin_until(deadline_ns, [] { return false; });
}

/// Adds the life of a block to its kernel's stamp. Every thread of the block must hold one.
class BlockTimer {
 public:
  __device__ explicit BlockTimer(KernelSlot slot) : slot_(slot), begin_ns_(device_now_ns()) {}

  __device__ ~BlockTimer() {
    // Also keeps every warp resident to the end, so that the block holds on to its share of the
    // GPU.
    __syncthreads();
    if (leads_block()) {
      const unsigned blocks = gridDim.x * gridDim.y * gridDim.z;
      atomicMax(&slot_.stamp->end_ns, device_now_ns());
      atomicMin(&slot_.stamp->begin_ns, begin_ns_);
      atomicMax(&slot_.stamp->launched_blocks, blocks);
      if (atomicAdd(&slot_.stamp->finished_blocks, 1U) + 1 == blocks) {
        *slot_.ended = 1;
      }
    }
  }

  BlockTimer(const BlockTimer&) = delete;
  BlockTimer& operator=(const BlockTimer&) = delete;

  /// Makes the block last for at least `duration_ns` from its start.
  __device__ void last_for(DeviceNs duration_ns) const {
    if (leads_block()) {
      spin_until(begin_ns_ + duration_ns);
    }
  }

 private:
  __device__ static bool leads_block() { return threadIdx.x + threadIdx.y + threadIdx.z == 0; }

  KernelSlot slot_;
  DeviceNs begin_ns_;
};

}  // namespace cuperturb::workloads
