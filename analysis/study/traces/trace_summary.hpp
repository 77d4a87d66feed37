// What a trace is, its totals, and what is wrong with it.
#pragma once

#include <string>
#include <vector>

#include "analysis/study/traces/trace.hpp"

namespace cuperturb {

/// The source of every figure that is read from a single trace.
inline constexpr const char* trace_source = "trace";

/// One figure in BEFORE and in AFTER.
Evidence evidence_of_two(std::string metric, std::string unit, double before, double after);

TraceSummary summary_of(const Trace& trace);

/// The reader's, and those about records that contradict each other.
std::vector<std::string> warnings_about(const Trace& trace);

}  // namespace cuperturb
