// What a kernel writes about itself: the ground truth that no profiler has a part in.
#pragma once

namespace cuperturb::workloads {

/// A time or duration on the device's clock, in the type that CUDA's 64-bit atomics take.
using DeviceNs = unsigned long long;

struct KernelStamp {
  DeviceNs begin_ns = ~DeviceNs{0};  ///< When the first block began.
  DeviceNs end_ns = 0;               ///< When the last block ended.
  unsigned finished_blocks = 0;
  unsigned launched_blocks = 0;
};

/// Where one kernel writes.
struct KernelSlot {
  KernelStamp* stamp = nullptr;        ///< In device memory.
  volatile unsigned* ended = nullptr;  ///< In mapped host memory, where the host needs no call.
};

}  // namespace cuperturb::workloads
