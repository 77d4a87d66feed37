#pragma once

#include <filesystem>
#include <vector>

#include "analysis/study/study.hpp"
#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {

/// Puts a study into words, and draws it as far as `views` asks.
Report report_of(Study study, ViewDetail views = ViewDetail::none);

/// `settling_command` is empty in an experiment.
Finding finding_of(const Verdict& verdict, const Judgement& judgement,
                   const std::string& settling_command = "");

/// What to try against a finding.
std::string advice_for(FindingKind kind, const Profiler& profiler);

// The entry points for upgrades and small results. Those that take a path throw InputError.

Report report_of(UpgradeStudy study);

/// Absent unless `path` is a driver trial, or a fleet of them.
std::optional<Report> report_trial(const std::filesystem::path& path,
                                   const AnalysisOptions& options);

/// `folder` holds a suite result or an experiment.
SmallResult make_small_result(const std::filesystem::path& folder,
                              const std::vector<Metric>& metrics = {});

/// It has the verdicts and causes, but no breakdown.
Report report_small_result(const std::filesystem::path& path, const AnalysisOptions& options);

}  // namespace cuperturb
