// A fleet takes two passes. The first reads and pairs each member, and keeps only what may matter.
// The second judges each in the light of the others with its GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "analysis/study/upgrade/upgrade.hpp"

namespace cuperturb {

struct SurveyedMember : Member {
  std::string model{};  ///< Of its GPU.
  bool is_control = false;
  bool is_missing = false;  ///< A side has no result that can be read.
  Pairing pairing{};
};

/// One figure on all members that have one model of GPU.
struct FleetFigure {
  Figure example;
  std::vector<std::uint32_t> members{};  ///< The upgraded ones, as indices into the survey's.
  std::vector<double> befores{};         ///< Of each of those, like `harms`.
  std::vector<double> harms{};
  std::vector<double> control_harms{};
  NodeSpread upgraded{};  ///< The second pass makes these from the harms.
  NodeSpread controls{};
};
using FleetFigures = std::map<FigureKey, FleetFigure>;

struct Survey {
  UpgradeStudy study;  ///< Its settings are what all upgraded members have in common.
  std::vector<SurveyedMember> members{};
  std::map<std::string, FleetFigures> models{};
  std::size_t comparisons = 0;
  Hosts strays{};
};

/// A result that cannot be read is a change of its node, and no error. Throws InputError.
Survey survey_fleets(const std::vector<std::filesystem::path>& before,
                     const std::filesystem::path& after, const CompareOptions& options,
                     MakeSmallResult make, const Policy& policy);

UpgradeStudy study_fleet(Survey survey);

}  // namespace cuperturb
