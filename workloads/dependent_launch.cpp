// Overlap on a single stream: each kernel starts when the one before it is half done.
#include "workloads/common/failure.hpp"
#include "workloads/common/spin_bursts.hpp"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {
namespace {

struct DependentLaunch : SpinWorkload {
  DependentLaunch() : SpinWorkload({.kernels = 40, .kernel_us = 400, .streams = 1, .repeats = 5}) {}

  void run(Figures& figures) override {
    if (!has_dependent_launch()) {
      throw Failure("needs a GPU and a build for compute capability 9.0 or later",
                    ExitStatus::no_gpu);
    }
    SpinRig rig(bursts);
    const auto counts = allocate_on_device<unsigned>(bursts.streams);
    clear(counts, bursts.streams);
    std::vector<unsigned> launched(bursts.streams);
    const auto step = [&](int kernel) {
      const int stream = kernel % bursts.streams;
      rig.log().launch(launch_dependent_spin, rig.stream_of(kernel), rig.kernel_ns(),
                       counts.get() + stream);
      ++launched[stream];
    };
    rig.run(step, figures);
    if (download(counts, bursts.streams) != launched) {
      throw Failure("wrong result: a kernel did not wait for the one before it");
    }
  }
};

}  // namespace

Listing dependent_launch() {
  return {.name = "dependent-launch",
          .summary = "Overlaps the kernels of one stream by programmatic dependent launch.",
          .create = create<DependentLaunch>};
}

}  // namespace cuperturb::workloads
