// One start of the program, with all that was recorded about it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/process_trace.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// What a run printed.
struct Output {
  /// Of its words, without the numbers. Absent if there was too much to keep.
  std::optional<std::size_t> wording{};
  bool has_nan = false;
  bool announces_report = false;  ///< As nsys and ncu do when they have written one.
};

struct Run {
  Supervision supervision;
  /// Of every process, the profiler's own included; oldest first.
  std::vector<ProcessTrace> traces;
  /// One message for each trace that could not be read.
  std::vector<std::string> unreadable;
  /// When a profiler was "opening PID" or "closing PID" its window, by its own account.
  std::map<std::string, Window> announcements{};
  std::vector<ProcessExit> exits{};  ///< Those that the witness saw its process wait for.
  bool has_lost_traces = false;      ///< Some that the run left are gone.
  Output output{};
  std::vector<std::string> profilers_files{};  ///< Those that its folder holds now.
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
  Nanoseconds reopened = Window::all_time().end;  ///< What follows that is no aftermath.
  /// When a CUPTI client began to trace, which is within `opening`.
  std::optional<Nanoseconds> tracing_began{};

  /// The part of `span` for which opening and closing held the program up.
  [[nodiscard]] Nanoseconds pause_in(Window span) const {
    return span.shared_with(opening) + span.shared_with(closing);
  }
};

}  // namespace cuperturb
