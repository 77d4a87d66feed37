// A look-alike of blocking launches: a full launch queue blocks them, with or without a profiler.
#include "workloads/common/spin_bursts.hpp"
#include "workloads/common/workload.hpp"

int main(int argc, char** argv) {
  using namespace cuperturb::workloads;
  SpinBursts bursts{.kernels = 4000, .kernel_us = 50, .streams = 1, .repeats = 1};
  Options options("deep-queue", "Launches more kernels than the driver's queue holds.");
  add_options(options, bursts);
  return run_workload(options, argc, argv,
                      [&](Figures& figures) { run_spin_bursts(bursts, figures); });
}
