// The first pass over a fleet: each member is read and paired, and only what may matter is kept.
#pragma once

#include <cstdint>
#include <map>

#include "analysis/study/upgrade/judgement.hpp"
#include "analysis/study/upgrade/sides.hpp"
#include "cuperturb/compare.hpp"

namespace cuperturb {

struct SurveyedMember {
  Member member;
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
};

struct Survey {
  std::vector<SurveyedMember> members;
  std::map<std::string, std::map<FigureKey, FleetFigure>> figures;  ///< By model.
  std::size_t comparisons = 0;
  CheckedCells cells;
  Setting before_setting;  ///< What all upgraded members have in common.
  Setting after_setting;
  std::vector<std::string> warnings;
};

/// Throws InputError.
Survey survey_fleets(const std::vector<std::filesystem::path>& before,
                     const std::filesystem::path& after, const CompareOptions& options,
                     Policy& policy);

}  // namespace cuperturb
