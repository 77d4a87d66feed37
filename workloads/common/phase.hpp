// Running bursts: each is an NVTX range and ends in a wait for the whole device. The host's clock
// times them, since CUDA events change how work overlaps.
#pragma once

#include <functional>
#include <string>

#include "workloads/common/figures.hpp"
#include "workloads/common/kernel_log.hpp"

namespace cuperturb::workloads {

/// Submits the work of one burst, without waiting for it.
using Submit = std::function<void()>;

/// Keeps a warm-up small beside the phases.
constexpr DeviceNs warm_up_kernel_ns = 100'000;

void wait_for_device();

/// Waits for the set-up, then runs one untimed burst. It must use every kernel and stream that the
/// phases use: a first launch loads its kernel, and that can serialize streams.
void warm_up(const Submit& submit);

/// Adds one burst to `phase`. Its kernels must follow the phase's earlier ones in `log`.
void run_burst(Phase& phase, const KernelLog& log, const Submit& submit);

/// Times `repeats` bursts. The kernels that take a stamp from `log` meanwhile are the phase's.
Phase run_phase(const std::string& name, int repeats, const KernelLog& log, const Submit& submit);

}  // namespace cuperturb::workloads
