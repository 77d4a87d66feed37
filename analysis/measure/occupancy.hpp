// How much of the time GPUs were at work, and on how many things at once.
#pragma once

#include <cstdint>
#include <span>

#include "analysis/model/trace.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// Busy times are taken for each device, then summed. Memsets and whole graphs do not count.
struct Occupancy {
  Nanoseconds kernel_time = 0;  ///< The sum of durations.
  Nanoseconds kernel_busy = 0;  ///< The time with at least one running.
  Nanoseconds copy_time = 0;
  Nanoseconds copy_busy = 0;
  Nanoseconds both_busy = 0;  ///< The time with a kernel and a copy running.
  std::int64_t peak_kernels = 0;
  Nanoseconds communication_busy = 0;
  Nanoseconds communication_hidden = 0;  ///< The part of that with another kernel running.
};

/// Of the work on one machine.
Occupancy occupancy_of(std::span<const Operation* const> operations);

/// The totals of several processes, which share their devices unless those are said to be
/// separate. A figure is given only if all can tell it.
TimelineSummary summarize(std::span<const Timeline* const> timelines,
                          bool devices_are_separate = false);

}  // namespace cuperturb
