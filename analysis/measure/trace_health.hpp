#pragma once

#include <string>
#include <vector>

#include "analysis/model/message.hpp"
#include "analysis/model/process_trace.hpp"

namespace cuperturb {

/// Whether the library stopped collecting, or never began.
[[nodiscard]] bool gave_up(const ProcessTrace& trace);

/// Whether records that the process made are missing from the trace.
[[nodiscard]] bool has_gaps(const ProcessTrace& trace);

/// One for each thing that is wrong with the trace.
std::vector<Message> trace_warnings(const ProcessTrace& trace, bool was_stopped = false);

}  // namespace cuperturb
