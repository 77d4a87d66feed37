// One start of the program, with all that was recorded about it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/process_trace.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

struct Run {
  Supervision supervision;
  /// Of every process, the profiler's own included; oldest first.
  std::vector<ProcessTrace> traces;
  /// One message for each trace that could not be read.
  std::vector<std::string> unreadable;
  /// When a profiler was "opening PID" or "closing PID" its window, by its own account.
  std::map<std::string, Window> announcements{};
};

/// The time in which a profiler with a window collected.
struct Collection {
  Window during;  ///< Its end lies beyond the run's if it never closed.
  /// When the program ran on: closing can hold it up for seconds.
  Nanoseconds resumed = 0;
  Window opening{};  ///< When opening held the program up, if that is known.
  Window closing{};
  /// Where those are not known, times within which it opened and closed.
  std::optional<Window> opened_within{};
  std::optional<Window> closed_within{};

  /// The part of `span` for which opening and closing held the program up.
  [[nodiscard]] Nanoseconds pause_in(Window span) const {
    return span.shared_with(opening) + span.shared_with(closing);
  }
};

}  // namespace cuperturb
