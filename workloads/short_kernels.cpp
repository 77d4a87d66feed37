// A look-alike of serialization: once launches cost more, the GPU runs dry and overlap fades.
#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct ShortKernels : SpinWorkload {
  ShortKernels() : SpinWorkload({.kernels = 800, .kernel_us = 15, .streams = 4, .repeats = 8}) {}
};

}  // namespace

Listing short_kernels() {
  return {.name = "short-kernels",
          .summary = "Runs kernels so short that the host barely keeps the GPU fed.",
          .create = create<ShortKernels>};
}

}  // namespace cuperturb::workloads
