// Turns one process's calls, ranges and GPU work into rows of slices.
#pragma once

#include <optional>

#include "analysis/measure/places.hpp"
#include "analysis/report/views/timelines.hpp"

namespace cuperturb {

/// A process, with its calls cut into bursts and tied to their GPU work.
struct LinkedProcess {
  explicit LinkedProcess(const TracedProcess& process);

  const TracedProcess& traced;
  std::vector<Burst> bursts;
  std::optional<Places> places;  ///< Absent without calls.
};

/// `origin` is the moment that becomes time zero.
void add_tracks(TimelineView& view, const LinkedProcess& process, Nanoseconds origin);

}  // namespace cuperturb
