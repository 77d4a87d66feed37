// What one process's GPUs did over a whole trace.
#pragma once

#include <functional>
#include "analysis/model/places.hpp"
#include "analysis/model/time_set.hpp"
#include "analysis/model/trace.hpp"

namespace cuperturb {

/// Points into the trace, whose work must lie on one clock.
struct GpuUse {
  /// Of what follows `settled_at`.
  GpuUse(const Trace& traced, const Places& its_places, Nanoseconds settled_at)
      : trace(traced), places(its_places), busy(time_with([](const Operation&) { return true; })) {
    if (!busy.parts().empty()) {
      span = {std::max(settled_at, busy.parts().front().begin), busy.parts().back().end};
    }
  }

  template <typename Test>
  [[nodiscard]] TimeSet time_with(Test is_counted) const {
    TimeSet time;
    for (const Operation& operation : trace.gpu()->operations) {
      if (is_counted(operation)) {
        time.add({operation.start, operation.end});
      }
    }
    return time;
  }

  /// The part of the span in which only such work runs.
  template <typename Test>
  [[nodiscard]] Nanoseconds time_with_only(Test is_counted) const {
    return std::ranges::none_of(trace.gpu()->operations, is_counted)
               ? 0
               : busy.within(span) - time_with(std::not_fn(is_counted)).within(span);
  }

  const Trace& trace;
  const Places& places;
  TimeSet busy;
  Window span;
};

}  // namespace cuperturb
