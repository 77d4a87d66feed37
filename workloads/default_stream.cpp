// Work on the legacy default stream waits for all blocking streams, and they all wait for it.
#include "workloads/common/spin_bursts.hpp"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {
namespace {

struct DefaultStream : SpinCause {
  DefaultStream() : SpinCause("create the streams with cudaStreamNonBlocking") {}

  void run(Figures& figures) override {
    constexpr DeviceNs brief_ns = 5000;
    const std::size_t steps = bursts.streams + std::size_t{1} * bursts.kernels * bursts.repeats;
    SpinSetup setup{.grid = slim_grid(), .extra_launches = steps};
    if (!fix) {
      setup.stream_flags = cudaStreamDefault;
    }
    SpinRig rig(bursts, setup);
    const auto step = [&](int kernel) {
      rig.launch(kernel);
      rig.log().launch(launch_spin, nullptr, Grid{}, brief_ns);
    };
    rig.run(step, figures);
  }
};

}  // namespace

Listing default_stream() {
  return {.name = "default-stream",
          .shows_cause = true,
          .summary = "Puts a brief default-stream kernel between those of blocking streams.",
          .create = create<DefaultStream>};
}

}  // namespace cuperturb::workloads
