// What to try. Only advice may know a profiler by its name; verdicts rest on evidence alone.
#pragma once

#include <string>

#include "analysis/model/experiment.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

std::string advice_for(FindingKind kind, const Profiler& profiler);

/// For streams that are taken in turn only where events are recorded.
std::string event_tracing_advice();

}  // namespace cuperturb
