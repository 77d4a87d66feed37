// How long work takes without what its tracer adds.
#pragma once

#include <vector>

#include "analysis/model/trace.hpp"

namespace cuperturb {

/// As a tracer that does not serialize would time it. That includes starting and ending a kernel,
/// which takes as long without any tracer, and so stays in.
[[nodiscard]] Nanoseconds untraced_length(const Operation& work, const Timeline& profile);

/// When each operation of one submit runs, counted from the first one's start. A graph's edges are
/// not recorded, so each node is taken to need all that had ended before it started. The gap after
/// those loses what tracing a node adds, and all that exceeds the usual one.
std::vector<Window> untraced_times(Operations work, const Timeline& profile);

}  // namespace cuperturb
