// Finds, for the calls of a profile, the same calls in another run of the same work. The two
// share no times, which profile_pairing.hpp goes by within one run, so this goes by what is
// submitted.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/model/trace.hpp"

namespace cuperturb {

struct Twin {
  const HostCall* profiled = nullptr;
  const HostCall* plain = nullptr;
};

struct Difference {
  enum class Kind { work, stream, wait };

  Kind kind = Kind::work;
  std::size_t submits_before = 0;  ///< In the profile.
  Twin calls;                      ///< Either is null if its run has no more submits.
};

struct TwinOptions {
  /// Where the plain run's warm-up ends. Until then it may differ, as autotuning does.
  Nanoseconds settled_at = 0;
  /// How many submits came before the profiler's window. Without it, a profile that fits in several
  /// places is given one of typical length.
  std::optional<std::size_t> submits_before{};
  bool may_end_apart = false;  ///< The runs were stopped.
};

/// Points into both timelines.
struct Twins {
  std::vector<Twin> submits;  ///< In the profile's order.
  std::vector<Twin> waits;
  std::size_t lone_submits = 0;  ///< Of the profile.
  /// The first, if there are so many that the work is not the same.
  std::optional<Difference> difference{};
};

/// `profile` must have its GPU timeline, and `plain` is the witness's.
Twins find_twins(const Trace& profile, const Timeline& plain, const TwinOptions& options = {});

/// The blocking waits that follow the same submits in both.
std::vector<Twin> twin_waits(const Timeline& profiled, const Timeline& plain,
                             const std::vector<Twin>& submits);

}  // namespace cuperturb
