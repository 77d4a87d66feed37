// The rebuilt timeline in the shape of a run that was traced at no cost.
#pragma once

#include "analysis/measure/correction/correction.hpp"

namespace cuperturb {

/// On the rebuilt timeline's clock.
class RebuiltRun {
 public:
  RebuiltRun(const Trace& profile, const Timeline& plain, const Twins& twins,
             const Correction& correction, Nanoseconds measured_from = 0);
  RebuiltRun(const RebuiltRun&) = delete;
  RebuiltRun& operator=(const RebuiltRun&) = delete;

  /// All the plain run's calls, with the work of those that have a twin. Points into this.
  [[nodiscard]] Trace trace() const;
  /// From the first submit that has a twin until the next after the last. It begins no
  /// sooner than the plain run's `measured_from`.
  [[nodiscard]] Window covered() const { return covered_; }

 private:
  Timeline host_;
  Timeline gpu_;
  Window covered_;
};

}  // namespace cuperturb
