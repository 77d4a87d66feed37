// From the pairing of one machine's results to its changes.
#pragma once

#include <functional>

#include "analysis/study/upgrade/allowance.hpp"
#include "analysis/study/upgrade/policy.hpp"

namespace cuperturb {

/// A change, with what is needed to put it in order and to hold it against a policy.
struct Judged {
  Change change;
  std::optional<FigureKey> figure{};  ///< What it rests on, if it rests on a figure.
  double excess = 0;                  ///< The figure's harm beyond its limit, as a logarithm.
  double harm = 0;                    ///< All of it, as a logarithm too.
  bool is_root = false;
  Hosts nodes{};  ///< Those of a fleet that show it.

  [[nodiscard]] bool measures(Measure measure) const {
    return figure && figure->measure == measure;
  }
  [[nodiscard]] bool is_call() const {
    return measures(Measure::call) || measures(Measure::setup_call);
  }
};

struct Judge {
  Policy& policy;
  std::size_t comparisons = 1;
  std::function<Allowance(const Figure&)> allowance_for = allowance_from_visits;
  std::string node{};

  [[nodiscard]] ShiftRule rule_for(const Figure& figure, const std::string& subject,
                                   double allowance) const;
  /// A change that has the figure's evidence and outcome, but neither kind nor summary.
  [[nodiscard]] Judged weigh(const Figure& figure, const std::string& subject) const;
};

Judged judge_figure(const Figure& figure, const Judge& judge);
/// Absent if there is nothing to tell.
std::optional<Judged> judge_check(const CheckPair& check, const Judge& judge);

/// Adds a change for each cause that explains others, and marks those as following from it.
void add_root_changes(std::vector<Judged>& changes, const Pairing& pairing);

/// All of the above, reviewed by the policy.
std::vector<Judged> judge_pairing(const Pairing& pairing, const Judge& judge);

/// The gravest first, and what follows from another change after all that does not.
std::vector<Change> in_order(std::vector<Judged> changes);

/// "2.05 ms to 8.05 ms, 3.93× (3.90 to 3.96)"
std::string movement_text(const Evidence& evidence);
[[nodiscard]] bool fails_a_gate(const Change& change);
[[nodiscard]] bool leaves_a_gate_open(const Change& change);

}  // namespace cuperturb
