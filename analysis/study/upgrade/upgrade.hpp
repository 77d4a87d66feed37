// What has changed between results that were taken at different times, before it is put into words.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/study/upgrade/changes.hpp"
#include "analysis/study/upgrade/sides.hpp"
#include "cuperturb/compare.hpp"

namespace cuperturb {

struct UpgradeStudy {
  UpgradeSummary figures{};             ///< Without its changes and its verdict.
  std::vector<JudgedChange> changes{};  ///< In order.
  CheckedCells cells{};
  std::vector<std::pair<std::string, Message>> node_warnings{};
  std::vector<Message> warnings{};
  Policy policy{};  ///< It knows which of its rules have matched.
};

/// Absent if the sides are traces. Throws InputError.
std::optional<UpgradeStudy> study_upgrade(const std::vector<std::filesystem::path>& before,
                                          const std::filesystem::path& after,
                                          const CompareOptions& options, MakeSmallResult make);

/// Of one machine.
UpgradeStudy study_results(std::span<const SmallResult> before, const SmallResult& after,
                           Policy policy = {});

}  // namespace cuperturb
