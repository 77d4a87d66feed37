// What `serialization` and `overlap-loss` share: deciding how much of a burst's growth is owed to
// one kind of overlap. A longer span alone never is.
#pragma once

#include "analysis/checks/verdicts.hpp"

namespace cuperturb {

/// The GPU's side of a burst as it runs without any profiler. The reference run is disturbed too,
/// so its durations are combined with the baseline's span.
struct BaselineOverlap {
  explicit BaselineOverlap(const MatchedBurst& burst);

  double kernel_time = 0;
  double kernel_busy = 0;
  double copy_time = 0;
  double hidden_copy_time = 0;
  bool inferred = false;  ///< The span shows more overlap than the reference does.

  [[nodiscard]] double hidden_kernel_time() const { return kernel_time - kernel_busy; }
};

/// Time lost in one round: at least `certain`, at most `possible`.
struct Loss {
  double certain = 0;
  double possible = 0;
};

/// Whether time is surely lost, and none of it is shown to be of this kind. More rounds cannot
/// help.
inline bool is_unexplained(const Decision& certain, const Decision& possible, double threshold) {
  return possible.increase == Status::found &&
         (certain.increase == Status::ruled_out ||
          (possible.by_prior && certain.ratio < 1 + threshold));
}

/// What evidence there is that the profiler keeps this kind of work from overlapping.
enum class Obstacle {
  absent,
  present,
  unknown,
  disproved,  ///< The work is seen to overlap as soon as it is submitted.
};

/// Whether a wait now stands nearly wherever the program turns to another stream. Kokkos puts one
/// around each kernel when a tool is loaded.
[[nodiscard]] bool has_added_waits(const MatchedBurst& burst);
/// Names the wait that the profiled runs make more of, and adds the counts as evidence.
Message explain_added_waits(const Comparison& comparison, Verdict& verdict);

struct OverlapKind {
  Reason nothing_to_lose;
  Reason subject;
  double (*at_stake)(const BaselineOverlap&);
  /// The other kind of overlap, whose loss would lengthen the same span.
  double (*rival_stake)(const BaselineOverlap&);
  double (*hidden_time)(const GpuTimes&);
  /// What the profiled run's own timeline says is gone.
  double (*seen_lost)(const BaselineOverlap&, const GpuTimes&);
  Obstacle (*obstacle)(const Comparison&, const MatchedBurst&);
};

struct OverlapVerdict {
  Verdict verdict;
  Bursts bursts;  ///< Those that have the overlap; if it is lost, those that lose it.
};

OverlapVerdict judge_overlap(const Comparison& comparison, const OverlapKind& kind);

/// The same for copies, from the totals that simpleStreams prints.
Verdict judge_overlap_totals(const Traced& one, const Traced& other, double threshold);

/// Where the baseline's figure comes from the few reference runs, rounds give no honest interval.
inline Evidence against_reference(Evidence evidence) {
  evidence.low = evidence.high = std::nullopt;
  return evidence;
}

}  // namespace cuperturb
