// The timeline that nobody saw: a profile's durations, played on the calls of an unprofiled run.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "analysis/model/trace.hpp"
#include "analysis/replay/hidden_order.hpp"

namespace cuperturb {

/// A call that returns only once some work has ended. When it did is measured, but no input to the
/// prediction, so it tests the replay.
struct PredictedWait {
  const HostCall* call = nullptr;
  Nanoseconds error = 0;  ///< Positive if the replay is late.
  /// The time since the wait before, less that in which the GPU had been given nothing.
  Nanoseconds covers = 0;
};

struct WaitErrors {
  std::size_t waits = 0;
  Nanoseconds covered = 0;
  Nanoseconds missed_by = 0;  ///< Early and late alike.
  Nanoseconds late_by = 0;    ///< Less the time by which it is early.

  /// Absent if no wait tests the replay.
  [[nodiscard]] std::optional<double> share() const;
  [[nodiscard]] bool is_within_bound() const;
};

/// Its times are the unprofiled run's, except that the host is held up wherever the replay is late
/// for a wait. So no work outlasts its wait, and an error does not carry over to the next. The
/// pauses for the canary are cut out.
struct RebuiltTimeline {
  struct Delay {
    Nanoseconds from = 0;  ///< On the unprofiled run's clock.
    Nanoseconds total = 0;
  };

  std::vector<Nanoseconds> starts;   ///< Of the work of each call that has any.
  std::vector<PredictedWait> waits;  ///< In the order of their returns.
  std::vector<Delay> delays;

  /// Where a moment of the unprofiled host lies.
  [[nodiscard]] Nanoseconds time_of(Nanoseconds measured) const;
  /// Of the waits that returned within that time of the unprofiled run.
  [[nodiscard]] WaitErrors errors_in(Window time) const;
};

/// `work` has, for each call of the witness's, the operations of `profile` that stand for its work.
/// A submit that has none takes no time.
RebuiltTimeline rebuild_timeline(const Timeline& unprofiled, std::span<const Operations> work,
                                 const Timeline& profile, DriverSettings driver);

}  // namespace cuperturb
