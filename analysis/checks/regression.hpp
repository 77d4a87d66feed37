// The two questions across an upgrade.
#pragma once

#include <optional>

#include "analysis/model/change.hpp"
#include "analysis/stats/across_days.hpp"
#include "analysis/stats/noise_model.hpp"

namespace cuperturb {

/// Did a figure change? The decision may be any noise model's.
JudgedChange judge_regression(const FigureKey& figure, const Decision& decision, Limits limits);

/// Is what a profiler does new, fixed, worse, better or the same? Absent if there is nothing to
/// tell. `cost` is the verdict on the ratio of profiled to baseline, or empty if there is no ratio.
std::optional<JudgedChange> judge_interference(const StoredVerdict& before,
                                               const StoredVerdict& after, JudgedChange cost,
                                               double threshold);

inline bool is_failure_kind(FindingKind kind) {
  return kind == FindingKind::hang || kind == FindingKind::crash;
}

/// Whether it is a plain fact, and no matter of degree.
inline bool is_categorical(FindingKind kind) {
  return is_failure_kind(kind) || kind == FindingKind::work_change ||
         kind == FindingKind::affinity || kind == FindingKind::blocking_launch;
}

inline bool is_lost_overlap(FindingKind kind) {
  return kind == FindingKind::serialization || kind == FindingKind::overlap_loss;
}

}  // namespace cuperturb
