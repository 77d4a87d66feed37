// The plainest overlap there is: if these kernels run in turn, something serializes them.
#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct ConcurrentKernels : SpinWorkload {
  ConcurrentKernels()
      : SpinWorkload({.kernels = 4, .kernel_us = 2000, .streams = 4, .repeats = 16}) {}
};

}  // namespace

Listing concurrent_kernels() {
  return {.name = "concurrent-kernels",
          .summary = "Runs long one-block kernels side by side, one a stream.",
          .create = create<ConcurrentKernels>};
}

}  // namespace cuperturb::workloads
