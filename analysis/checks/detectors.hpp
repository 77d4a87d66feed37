// Each detector answers one question about one profiler. To add one, write its file, give it a
// FindingKind and list it in detectors.cpp.
#pragma once

#include <vector>

#include "analysis/checks/match/comparison.hpp"

namespace cuperturb {

Finding detect_hang(const Comparison& comparison);
Finding detect_crash(const Comparison& comparison);
Finding detect_serialization(const Comparison& comparison);
Finding detect_overlap_loss(const Comparison& comparison);
Finding detect_blocking_launch(const Comparison& comparison);
Finding detect_starvation(const Comparison& comparison);
Finding detect_launch_overhead(const Comparison& comparison);
Finding detect_kernel_time(const Comparison& comparison);
Finding detect_work_change(const Comparison& comparison);
Finding detect_residual(const Comparison& comparison);
Finding detect_affinity(const Comparison& comparison);
Finding detect_slowdown(const Comparison& comparison);
Finding detect_speedup(const Comparison& comparison);

/// One finding of each kind.
std::vector<Finding> detect_all(const Comparison& comparison);

}  // namespace cuperturb
