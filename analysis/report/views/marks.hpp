// Finds where in a run its findings and causes lie, by the kinds of burst that it has.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "analysis/measure/gpu_work.hpp"
#include "analysis/report/views/tracks.hpp"

namespace cuperturb {

/// Every time that a run has one kind of burst.
struct Repeats {
  std::vector<Span> spans;
  Place place;                  ///< Of the last.
  bool has_one_range = true;    ///< Some programs number their ranges by the step.
  bool launches_block = false;  ///< Seen in the last, which takes a GPU timeline.
  bool is_marked = false;

  [[nodiscard]] Nanoseconds total() const;
};

using BurstCensus = std::map<BurstKey, Repeats>;

BurstCensus census_of(const std::deque<LinkedProcess>& processes, Nanoseconds origin);

/// The `known` spans; else the kind of burst at the finding's place that has grown most from
/// `without`; else the kernel of that place; else the whole of the work. Blocking launches are
/// also marked in each kind of burst that shows them, and does not in `without`.
Mark mark_finding(const Finding& finding, const std::vector<Span>& known, const TimelineView& view,
                  BurstCensus& census, const BurstCensus& without);

/// For each cause, the bursts that it costs time in.
std::vector<Mark> mark_causes(const std::vector<const Cause*>& causes, const TimelineView& view,
                              const std::deque<LinkedProcess>& processes, Nanoseconds origin,
                              BurstCensus& census);

/// From one census for each timeline.
std::vector<Moment> moments_in(const std::vector<BurstCensus>& censuses);

}  // namespace cuperturb
