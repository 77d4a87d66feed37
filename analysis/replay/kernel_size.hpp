// How large a kernel is for its GPU.
#pragma once

#include <optional>

#include "analysis/model/timeline.hpp"

namespace cuperturb {

struct KernelSize {
  /// The share of the GPU's room for blocks that it takes from other kernels, at most 1.
  double room = 0;
  /// The share of the GPU's warp schedulers that it can give work to, at most 1.
  double reach = 0;
};

/// Absent if the trace does not tell the launch shape or the device's limits.
std::optional<KernelSize> size_of(const Operation& kernel, const Timeline& timeline);

}  // namespace cuperturb
