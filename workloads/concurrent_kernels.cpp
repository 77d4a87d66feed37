// The plainest overlap there is: if these kernels run in turn, something serializes them.
#include "workloads/common/spin_bursts.hpp"
#include "workloads/common/workload.hpp"

int main(int argc, char** argv) {
  using namespace cuperturb::workloads;
  SpinBursts bursts{.kernels = 4, .kernel_us = 2000, .streams = 4, .repeats = 16};
  Options options("concurrent-kernels", "Runs long one-block kernels side by side, one a stream.");
  add_options(options, bursts);
  return run_workload(options, argc, argv,
                      [&](Figures& figures) { run_spin_bursts(bursts, figures); });
}
