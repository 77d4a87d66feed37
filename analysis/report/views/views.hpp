// Builds Report::views. Each function takes the finished report, and gives null if no views are
// asked for.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "analysis/measure/run_digest.hpp"
#include "analysis/report/views/timelines.hpp"

namespace cuperturb {

inline constexpr const char* baseline_arm_title = "baseline";

/// For one trace, or for BEFORE and AFTER. The findings are marked in the last.
std::shared_ptr<const Views> views_of_traces(std::vector<TracedRun> traces, const Report& report,
                                             ViewDetail detail);

/// `workload` picks the part, if the experiment has parts. A few of the runs are read again.
std::shared_ptr<const Views> views_of_experiment(const std::filesystem::path& folder,
                                                 const Experiment& experiment,
                                                 std::span<const Sample> runs,
                                                 const std::string& workload, const Report& report,
                                                 ViewDetail detail);

/// For a suite, from the views of its workloads. Null ones are passed over.
std::shared_ptr<const Views> joined_views(const std::vector<std::shared_ptr<const Views>>& parts);

/// For a comparison of two stored results. They are analysed again for their timelines; a small
/// result has none. A fleet has no views.
std::shared_ptr<const Views> views_across(const std::filesystem::path& before,
                                          const std::filesystem::path& after, const Report& report,
                                          const AnalysisOptions& options);

}  // namespace cuperturb
