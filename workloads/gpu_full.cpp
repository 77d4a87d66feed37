// Streams let kernels overlap only where the GPU has room for both.
#include "workloads/common/spin_bursts.hpp"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {
namespace {

struct GpuFull : SpinCause {
  GpuFull() : SpinCause("use smaller grids, which fit side by side") {}

  void run(Figures& figures) override {
    SpinRig(bursts, {.grid = fix ? slim_grid() : full_spin_grid()}).run(figures);
  }
};

}  // namespace

Listing gpu_full() {
  return {.name = "gpu-full",
          .shows_cause = true,
          .summary = "Runs kernels that each fill the GPU, one a stream.",
          .create = create<GpuFull>};
}

}  // namespace cuperturb::workloads
