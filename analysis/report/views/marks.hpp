// Finds where in a run its findings and causes lie, by the kinds of burst that it has.
#pragma once

#include <map>
#include <vector>

#include "analysis/report/views/tracks.hpp"
#include "analysis/study/shown_runs.hpp"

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

using BurstIndex = std::map<BurstKey, Repeats>;

/// Warm-up is left out.
BurstIndex index_of(const ShownRun& run, Nanoseconds origin);

/// The `known` spans; else the kind of burst at the finding's place that has grown most from
/// `without`; else the kernel of that place; else the whole of the work. Blocking launches are
/// also marked in each kind of burst that shows them, and does not in `without`.
Mark mark_finding(const Finding& finding, const std::vector<Span>& known, const TimelineView& view,
                  BurstIndex& bursts, const BurstIndex& without);

/// For each cause, the bursts that it costs time in.
std::vector<Mark> mark_causes(const std::vector<const Cause*>& causes, const TimelineView& view,
                              const std::vector<ShownProcess>& processes, Nanoseconds origin,
                              BurstIndex& bursts);

/// From one index for each timeline.
std::vector<Moment> moments_in(const std::vector<BurstIndex>& indices);

}  // namespace cuperturb
