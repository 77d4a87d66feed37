// Bursts of one-block kernels dealt out over streams: several workloads differ only in the numbers.
#pragma once

#include "workloads/common/figures.hpp"
#include "workloads/common/options.hpp"

namespace cuperturb::workloads {

struct SpinBursts {
  int kernels = 1;  ///< In each burst, over all streams.
  int kernel_us = 1;
  int streams = 1;
  int repeats = 1;
};

void add_options(Options& options, SpinBursts& bursts);

void run_spin_bursts(const SpinBursts& bursts, Figures& figures);

}  // namespace cuperturb::workloads
