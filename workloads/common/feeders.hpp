// Bursts in which each stream has a thread of its own, which works on the host before each launch.
#pragma once

#include "workloads/common/spin_bursts.hpp"

namespace cuperturb::workloads {

struct Feeders {
  /// With a CPU each, the threads keep ahead of the GPU. On one CPU they take three times as long.
  static constexpr SpinBursts default_bursts{
      .kernels = 80, .kernel_us = 200, .streams = 4, .repeats = 10};

  int host_us = 150;
  bool on_one_cpu = false;
};

/// The `--host-us` of the workloads that work on the host between launches.
void add_host_work_option(Options& options, int& host_us);

void run_feeders(const SpinBursts& bursts, const Feeders& feeders, Figures& figures);

}  // namespace cuperturb::workloads
