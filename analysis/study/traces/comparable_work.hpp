// Reduces a trace to the GpuWork that the detectors compare.
#pragma once

#include "analysis/measure/gpu_work.hpp"
#include "analysis/study/traces/kernel_tally.hpp"

namespace cuperturb {

struct ComparableWork {
  GpuWork work;
  double coverage = 0;  ///< The share of the trace's GPU time that it holds.
};

/// The bursts whose work is all there to see. The trace must have bursts.
ComparableWork work_by_bursts(const Trace& trace, const Likeness& likeness);

/// Only `whole`, from the GPU's timeline alone. Its span is the time with any work running.
ComparableWork work_on_gpu(const Trace& trace);

}  // namespace cuperturb
