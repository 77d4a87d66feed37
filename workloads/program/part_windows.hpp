// Tells the analyzer which stretch of a trace belongs to which part.
#pragma once

#include <cstdint>
#include <string>

namespace cuperturb::workloads {

/// `CLOCK_MONOTONIC`, onto which every trace is mapped.
std::int64_t trace_clock_ns();

/// Appends "BEGIN_NS END_NS `argument`" to the file `parts` in the trace folder, if one is set.
void note_part_window(std::int64_t begin_ns, std::int64_t end_ns, const std::string& argument);

}  // namespace cuperturb::workloads
