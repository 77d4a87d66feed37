// A debugging setting left on: each launch returns only after its kernel has ended.
#include <cstdlib>

#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct LaunchBlocking : SpinCause {
  LaunchBlocking() : SpinCause("do not set CUDA_LAUNCH_BLOCKING") {}

  void set_environment() const override {
    if (!fix) {
      setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
    }
  }

  void run(Figures& figures) override { SpinRig(bursts, {.grid = slim_grid()}).run(figures); }
};

}  // namespace

Listing launch_blocking() {
  return {.name = "launch-blocking",
          .sharing = Sharing::alone,
          .shows_cause = true,
          .summary = "Launches kernels on several streams with CUDA_LAUNCH_BLOCKING=1.",
          .create = create<LaunchBlocking>};
}

}  // namespace cuperturb::workloads
