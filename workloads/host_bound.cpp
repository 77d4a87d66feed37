// The GPU idles while the host prepares the next launch. The kernels fill the GPU and share one
// stream, so that nothing else is amiss.
#include "workloads/common/feeders.hpp"
#include "workloads/common/host_cpu.hpp"
#include "workloads/kernels/spin.hpp"

namespace cuperturb::workloads {
namespace {

class HostBound : public SpinCause {
 public:
  HostBound()
      : SpinCause("do the host's work once, before the first burst",
                  {.kernels = 20, .kernel_us = 100, .streams = 1, .repeats = 5}) {}

  void add_options(Options& options) override {
    SpinCause::add_options(options);
    add_host_work_option(options, host_us_);
  }

  void run(Figures& figures) override {
    SpinRig rig(bursts, {.grid = full_spin_grid()});
    bool prepared = false;
    const auto step = [&](int kernel) {
      if (!prepared) {
        work_on_host(std::chrono::microseconds(host_us_));
        prepared = fix;
      }
      rig.launch(kernel);
    };
    rig.run(step, figures);
  }

 private:
  int host_us_ = 400;
};

}  // namespace

Listing host_bound() {
  return {.name = "host-bound",
          .shows_cause = true,
          .summary = "Works longer on the host before each launch than the kernel runs.",
          .create = create<HostBound>};
}

}  // namespace cuperturb::workloads
