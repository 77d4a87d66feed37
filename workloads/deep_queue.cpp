// A look-alike of blocking launches: a full launch queue blocks them, with or without a profiler.
#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct DeepQueue : SpinWorkload {
  DeepQueue() : SpinWorkload({.kernels = 4000, .kernel_us = 50, .streams = 1, .repeats = 1}) {}
};

}  // namespace

Listing deep_queue() {
  return {.name = "deep-queue",
          .summary = "Launches more kernels than the driver's queue holds.",
          .create = create<DeepQueue>};
}

}  // namespace cuperturb::workloads
