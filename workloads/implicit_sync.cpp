// cudaFree waits for the whole device, so a buffer that lives for one launch keeps kernels apart.
#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct ImplicitSync : SpinCause {
  ImplicitSync() : SpinCause("keep each stream's buffer until the end") {}

  void run(Figures& figures) override {
    constexpr std::size_t buffer_bytes = 256 << 10;
    SpinRig rig(bursts, {.grid = slim_grid()});
    std::vector<DeviceArray<char>> buffers(bursts.streams);
    const auto step = [&](int kernel) {
      DeviceArray<char>& buffer = buffers[kernel % bursts.streams];
      if (!buffer) {
        buffer = allocate_on_device<char>(buffer_bytes);
      }
      rig.launch(kernel);
      if (!fix) {
        buffer.reset();
      }
    };
    rig.run(step, figures);
  }
};

}  // namespace

Listing implicit_sync() {
  return {.name = "implicit-sync",
          .shows_cause = true,
          .summary = "Allocates a buffer before each launch and frees it afterwards.",
          .create = create<ImplicitSync>};
}

}  // namespace cuperturb::workloads
