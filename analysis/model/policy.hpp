// A site's own thresholds, and the changes that it accepts. docs/upgrades.md has the syntax.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/model/change.hpp"

namespace cuperturb {

struct PolicyRule {
  std::string place;  ///< FILE:LINE
  /// Patterns in which * stands for any text.
  std::string workload = "*";
  std::string profiler = "*";
  std::string subject = "*";
  Hosts nodes{};  ///< Empty for all.

  std::optional<double> threshold{};  ///< As a share. Without one, the rule accepts changes.
  std::optional<FindingKind> kind{};  ///< Absent for any.
  std::optional<double> bound{};      ///< The greatest ratio that is accepted.
  std::string reason{};
  bool has_matched = false;
};

struct Policy {
  double general_threshold = 0.05;  ///< For all that no rule covers.
  std::vector<PolicyRule> rules{};

  /// That of the last rule that covers it.
  double threshold_for(const FigureKey& figure, const std::string& subject,
                       const std::string& node);
  /// Marks `change` as accepted, or adds that it has outgrown its bound.
  void review(JudgedChange& change);
};

}  // namespace cuperturb
