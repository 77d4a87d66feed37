#pragma once

#include <array>

#include "cuperturb/trace_format.hpp"

namespace cuperturb::witness {

/// Tries, in both patterns, whether two kernels can run together in the current context, which
/// must be idle. Its driver calls are recorded as a tool's, and it leaves nothing behind.
[[nodiscard]] std::array<format::CanaryRecord, 2> probe_concurrency();

}  // namespace cuperturb::witness
