// Finds the time in which a profiler with a window collected.
#pragma once

#include <optional>

#include "analysis/measure/program.hpp"
#include "analysis/model/profiler_window.hpp"

namespace cuperturb {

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
  [[nodiscard]] Nanoseconds pause_in(Window span) const;
};

/// Absent if the window never opened.
std::optional<Collection> find_collection(const Run& run, const Program& program,
                                          const ProfilerWindow& window);

/// Whether the profiler killed the program because its window had closed.
[[nodiscard]] bool was_ended_by_profiler(const Run& run, const Program& program,
                                         const Collection& collection);

}  // namespace cuperturb
