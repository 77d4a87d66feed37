#pragma once

#include <span>

#include "analysis/model/timeline.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// The totals of several processes, which share their devices unless those are said to be
/// separate. A figure is given only if all can tell it.
TimelineSummary summarize(std::span<const Timeline* const> timelines,
                          bool devices_are_separate = false);

}  // namespace cuperturb
