// From a profile and its twins in an unprofiled run to the profile's new times.
#pragma once

#include <optional>

#include "analysis/measure/correction/corrected_clock.hpp"
#include "analysis/measure/correction/profile_limits.hpp"
#include "analysis/measure/correction/twins.hpp"
#include "analysis/replay/rebuilt_timeline.hpp"

namespace cuperturb {

struct Correction {
  /// The first submit that has a twin keeps its time.
  CorrectedClock clock;
  RebuiltTimeline rebuilt{};
  WaitErrors errors{};  ///< Of the waits for the profile's work, warm-up apart.
  Window judged{};      ///< The same time, on the profile's clock.
  std::size_t replayed_operations = 0;
  /// Those that were not replayed, but fitted in between the others. The canary's do not count.
  std::size_t lone_operations = 0;
  /// The share of the judged time's operations that are such. No wait tests them.
  double lone_share = 0;
  ProfileLimits limits{};  ///< In the judged time.

  /// Whether few operations are lone.
  [[nodiscard]] bool is_replayed() const;
  [[nodiscard]] bool is_trusted() const;
};

/// There must be a twin. Points into `plain`.
Correction correct_profile(const Trace& profile, const Timeline& plain, const Twins& twins,
                           Nanoseconds settled_at = 0, DriverSettings driver = {});

}  // namespace cuperturb
