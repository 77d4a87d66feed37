// From the pairing of one machine's results to its changes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/model/policy.hpp"
#include "analysis/study/upgrade/pairing.hpp"

namespace cuperturb {

/// The terms on which figures are judged.
struct ChangeJudge {
  Policy& policy;
  std::size_t comparisons = 1;
  std::function<Allowance(const Figure&)> allowance_for = allowance_from_visits;
  std::string node{};

  /// By the policy's threshold for `subject`, and before the policy accepts anything.
  [[nodiscard]] JudgedChange judge(const Figure& figure, const std::string& subject) const;
  [[nodiscard]] std::vector<JudgedChange> changes_in(const Pairing& pairing) const;
};

/// Adds a change for each cause that explains others, and marks those as following from it.
void add_root_changes(std::vector<JudgedChange>& changes, const Pairing& pairing);

/// The gravest first, and what follows from another change after all that does not.
void put_in_order(std::vector<JudgedChange>& changes);

}  // namespace cuperturb
