#pragma once

#include <algorithm>
#include <optional>

#include "analysis/model/time.hpp"

namespace cuperturb {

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
