// How the CUPTI double listens to the driver double (libcuda.so.1), which simulates a GPU in real
// time: each operation is given its start and end on CLOCK_MONOTONIC when it is submitted.
#pragma once

#include <cstdint>

#include "cuperturb/trace_format.hpp"

namespace cuperturb::doubles {

struct SimulatedOperation {
  format::OperationKind kind;
  format::CopyDirection direction;
  const char* name;  ///< Of a kernel. It lives as long as the process.
  std::uint64_t start_ns;
  std::uint64_t end_ns;
  std::uint64_t bytes;
  std::uint32_t blocks;
  std::uint32_t threads_per_block;
  std::uint32_t stream_id;
  std::uint32_t correlation;
  std::uint32_t graph_id;  ///< Zero outside a graph launch.
};

struct SimulatedCall {
  const char* name;  ///< As exported, such as "cuLaunchKernel_ptsz".
  void** arguments;  ///< Every argument, widened to a pointer.
  std::uint32_t correlation;
};

/// Called on the calling thread, with no lock of the driver double held.
struct DriverObserver {
  void (*call_entered)(const SimulatedCall&);
  void (*call_leaving)(const SimulatedCall&);
  void (*operation_scheduled)(const SimulatedOperation&);
};

}  // namespace cuperturb::doubles

extern "C" {
void fake_driver_observe(const cuperturb::doubles::DriverObserver* observer);
/// Makes kernels of all streams run one after another, as CUPTI's serializing kind does.
void fake_driver_serialize_kernels(bool serialize);
}
