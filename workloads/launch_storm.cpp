// The cost of a launch and little else. A burst fits in the driver's queue, so no launch waits.
#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct LaunchStorm : SpinWorkload {
  LaunchStorm() : SpinWorkload({.kernels = 500, .kernel_us = 1, .streams = 1, .repeats = 16}) {}
};

}  // namespace

Listing launch_storm() {
  return {.name = "launch-storm",
          .summary = "Launches tiny kernels on one stream as fast as it can.",
          .create = create<LaunchStorm>};
}

}  // namespace cuperturb::workloads
