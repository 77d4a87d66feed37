// The driver loads a kernel at its first launch, and that waits for the kernels already running.
// It counts on the driver's default, so CUDA_MODULE_LOADING=EAGER is a fix too.
#include <utility>

#include "workloads/common/failure.hpp"
#include "workloads/common/spin_bursts.hpp"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {
namespace {

class LazyLoading : public SpinCause {
 public:
  LazyLoading()
      : SpinCause("launch each kernel once beforehand",
                  {.kernels = 4, .kernel_us = 2500, .streams = 4, .repeats = 4}, 16) {}

  void run(Figures& figures) override {
    static bool variants_are_loaded = false;
    if (!fix && std::exchange(variants_are_loaded, true)) {
      throw Failure("without --fix it runs once in a process: its kernels are loaded by now",
                    ExitStatus::bad_usage);
    }
    const Grid grid = slim_grid();
    SpinRig rig(bursts, {.grid = grid, .extra_launches = variants});
    std::size_t launched = 0;
    const auto launch_next_variant = [&](cudaStream_t stream, DeviceNs duration_ns) {
      const std::size_t variant = (fix ? variants : 0) + launched++ % variants;
      rig.log().launch(launch_spin_variant, stream, variant, grid, duration_ns);
    };

    rig.warm_up([&] {
      // On one stream and ahead of the others, so that there is no overlap to lose.
      while (fix && launched < variants) {
        launch_next_variant(rig.stream_of(0), 0);
      }
      for (int stream = 0; stream < bursts.streams; ++stream) {
        rig.launch(stream);
      }
    });
    const auto submit = [&] {
      for (int kernel = 0; kernel < bursts.kernels; ++kernel) {
        launch_next_variant(rig.stream_of(kernel), rig.kernel_ns());
      }
    };
    rig.measure(submit, figures);
  }

 private:
  /// The fix has kernels of its own, so that both forms can share a process in either order.
  static constexpr std::size_t variants = spin_variants / 2;
};

}  // namespace

Listing lazy_loading() {
  return {.name = "lazy-loading",
          .shows_cause = true,
          .summary = "Launches distinct kernels for the first time, on different streams.",
          .create = create<LazyLoading>};
}

}  // namespace cuperturb::workloads
