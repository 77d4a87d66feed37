// Builds Report::views. views_of() and views_across() take the finished report, and give null if
// no views are asked for.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analysis/study/shown_runs.hpp"
#include "cuperturb/analyze.hpp"
#include "cuperturb/upgrade.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

/// `shown` has one entry for each workload. The findings of two traces are marked in the second.
std::shared_ptr<const Views> views_of(const std::vector<std::function<ShownRuns()>>& shown,
                                      const Report& report, ViewDetail detail);

/// For a comparison of two stored results. They are analysed again for their timelines; a small
/// result has none. A fleet has no views.
std::shared_ptr<const Views> views_across(const std::filesystem::path& before,
                                          const std::filesystem::path& after, const Report& report,
                                          const AnalysisOptions& options);

inline constexpr std::size_t overview_slices = 20'000;
inline constexpr std::size_t overview_tracks = 48;

/// Leaves each timeline about `most_slices`, by joining short neighbours. Half of them go to the
/// beginnings of the moments, which stay as they are, as do the longest run of each kernel and the
/// GPU's longest gaps. It may be applied again, with fewer.
void reduce_to_overview(WorkloadViews& views, std::size_t most_slices = overview_slices);

/// The CPUs that a run's threads were allowed.
std::vector<AffinityRow> affinity_rows(const std::string& arm, const ThreadMasks& masks);

/// Adds the arm's series to each curve that the workload printed in its runs.
void add_curves(std::vector<MemoryCurve>& curves, const std::string& arm,
                std::vector<std::string> outputs, const std::string& workload);

MemoryCurve curve_across(const Curve& compared);

struct TitledRun {
  const ShownRun* shown = nullptr;
  std::string title;
  std::string note{};
  bool is_judged = false;
  std::vector<const Finding*> findings{};  ///< These and the causes are marked in it.
  std::vector<const Cause*> causes{};
};

/// Lays runs out beside each other, and finds the same bursts and the findings in them.
/// Sets `views.timelines` and `views.moments`. A run with nothing to draw is left out.
void add_timelines(WorkloadViews& views, const std::vector<TitledRun>& runs, ViewDetail detail);

/// Turns one process's calls, ranges and GPU work into rows of slices.
/// `origin` is the moment that becomes time zero.
void add_tracks(TimelineView& view, const ShownProcess& process, const std::string& name,
                Nanoseconds origin);

/// Sets the ordinals of the slices, and `view.kernels`.
void count_kernels(TimelineView& view);

/// What a run's own records say that its GPU timeline lacks.
struct LostKernels {
  std::uint64_t launches = 0;  ///< Without their work, amid those that have it.
  /// At most so many nodes of graphs. The count is of a whole process, which workloads may share.
  std::uint64_t untimed = 0;
};
LostKernels lost_kernels_in(const ShownRun& run);

/// `lost` has one entry for each timeline, whose kernels are counted already.
void note_missing_kernels(std::vector<TimelineView>& timelines,
                          const std::vector<LostKernels>& lost);

}  // namespace cuperturb
