// Builds Report::views. Each function takes the finished report, and gives null if no views are
// asked for.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "analysis/study/shown_runs.hpp"
#include "cuperturb/analyze.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

inline constexpr const char* baseline_arm_title = "baseline";

/// `shown` has one entry for each workload. The findings of two traces are marked in the second.
std::shared_ptr<const Views> views_of(const std::vector<std::function<ShownRuns()>>& shown,
                                      const Report& report, ViewDetail detail);

/// For a comparison of two stored results. They are analysed again for their timelines; a small
/// result has none. A fleet has no views.
std::shared_ptr<const Views> views_across(const std::filesystem::path& before,
                                          const std::filesystem::path& after, const Report& report,
                                          const AnalysisOptions& options);

}  // namespace cuperturb
