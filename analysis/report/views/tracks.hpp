// Turns one process's calls, ranges and GPU work into rows of slices.
#pragma once

#include <string>

#include "analysis/study/shown_runs.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

/// `origin` is the moment that becomes time zero.
void add_tracks(TimelineView& view, const ShownProcess& process, const std::string& name,
                Nanoseconds origin);

}  // namespace cuperturb
