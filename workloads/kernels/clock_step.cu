#include "workloads/common/cuda_check.hpp"
#include "workloads/kernels/clock_step.hpp"
#include "workloads/kernels/device_clock.cuh"

namespace cuperturb::workloads {

__global__ void measure_clock_step(DeviceNs* step_ns) {
  // Several samples, since an interruption makes one step look long.
  constexpr int samples = 16;
  constexpr int most_polls = 1'000'000;
  DeviceNs smallest_ns = 0;
  DeviceNs previous_ns = device_now_ns();
  for (int poll = 0, steps = 0; poll < most_polls && steps < samples; ++poll) {
    const DeviceNs now_ns = device_now_ns();
    if (now_ns > previous_ns) {
      if (steps == 0 || now_ns - previous_ns < smallest_ns) {
        smallest_ns = now_ns - previous_ns;
      }
      ++steps;
    }
    previous_ns = now_ns;
  }
  *step_ns = smallest_ns;
}

void launch_measure_clock_step(DeviceNs* step_ns) {
  measure_clock_step<<<1, 1>>>(step_ns);
  check(cudaGetLastError(), "launch the kernel measure_clock_step");
}

}  // namespace cuperturb::workloads
