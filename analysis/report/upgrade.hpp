// The entry points for upgrades and small results. Those that take a path throw InputError.
#pragma once

#include <filesystem>
#include <vector>

#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {

Report report_of(UpgradeStudy study);

/// `folder` holds a suite result or an experiment.
SmallResult make_small_result(const std::filesystem::path& folder,
                              const std::vector<Metric>& metrics = {});

/// It has the verdicts and causes, but no breakdown.
Report report_small_result(const std::filesystem::path& path, const AnalysisOptions& options);

}  // namespace cuperturb
