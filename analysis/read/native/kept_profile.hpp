// Writes what an experiment keeps of a profiler's trace, so that it can be read without that tool.
#pragma once

#include <string>

#include "analysis/model/process_trace.hpp"

namespace cuperturb {

/// The bytes of a native trace with the notices, the GPU work, the streams and the devices of
/// `trace`, which must be closed.
std::string kept_profile_bytes(const ProcessTrace& trace);

}  // namespace cuperturb
