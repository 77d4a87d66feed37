// Streams share the work queues, eight by default. A kernel that waits for its predecessor holds up
// the other streams of its queue, so the streams start in waves.
#include <algorithm>

#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {
namespace {

struct QueueLimit : SpinCause {
  QueueLimit()
      : SpinCause("merge the work of every eight streams into the larger kernels of one",
                  {.kernels = 64, .kernel_us = 1000, .streams = 32, .repeats = 8}) {}

  void run(Figures& figures) override {
    constexpr int merged = 8;
    SpinBursts issued = bursts;
    // So small that the kernels of all 32 streams would fit side by side.
    Grid grid = slim_grid();
    grid.blocks = std::max(1U, grid.blocks / merged);
    if (fix) {
      issued.streams = (bursts.streams + merged - 1) / merged;
      issued.kernels = (bursts.kernels + merged - 1) / merged;
      grid.blocks *= merged;
    }

    SpinRig rig(issued, {.grid = grid});
    const auto submit_stream_by_stream = [&](int kernels) {
      for (int stream = 0; stream < issued.streams; ++stream) {
        for (int kernel = stream; kernel < kernels; kernel += issued.streams) {
          rig.launch(kernel);
        }
      }
    };
    rig.warm_up([&] { submit_stream_by_stream(issued.streams); });
    rig.measure([&] { submit_stream_by_stream(issued.kernels); }, figures);
  }
};

}  // namespace

Listing queue_limit() {
  return {.name = "queue-limit",
          .shows_cause = true,
          .summary = "Keeps more streams busy than the GPU has work queues.",
          .create = create<QueueLimit>};
}

}  // namespace cuperturb::workloads
