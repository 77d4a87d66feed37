// A look-alike of serialization: once launches cost more, the GPU runs dry and overlap fades.
#include "workloads/common/spin_bursts.hpp"
#include "workloads/common/workload.hpp"

int main(int argc, char** argv) {
  using namespace cuperturb::workloads;
  SpinBursts bursts{.kernels = 800, .kernel_us = 15, .streams = 4, .repeats = 8};
  Options options("short-kernels", "Runs kernels so short that the host barely keeps the GPU fed.");
  add_options(options, bursts);
  return run_workload(options, argc, argv,
                      [&](Figures& figures) { run_spin_bursts(bursts, figures); });
}
