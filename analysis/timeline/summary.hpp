#pragma once

#include <span>

#include "analysis/model/timeline.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// The totals of several processes on one machine. A figure is given only if all can tell it.
TimelineSummary summarize(std::span<const Timeline* const> timelines);

}  // namespace cuperturb
