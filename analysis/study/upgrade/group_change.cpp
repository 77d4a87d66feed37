#include "analysis/study/upgrade/group_change.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "analysis/model/quantile.hpp"

namespace cuperturb {
namespace {

/// With fewer nodes in a group, one bad node is too much of it.
constexpr std::size_t fewest_nodes_in_a_group = 5;

/// The members with these `harms` over the controls; absent if either group is too small.
std::optional<Figure> group_figure(const FleetFigure& figure, const std::vector<double>& harms) {
  if (std::min(harms.size(), figure.control_harms.size()) < fewest_nodes_in_a_group) {
    return std::nullopt;
  }
  Figure groups = figure.example;
  const auto ratios = [&groups](std::vector<double> values) {
    for (double& value : values) {
      value = std::exp(traits_of(groups.key.measure).higher_is_better ? -value : value);
    }
    return values;
  };
  groups.shift = shift_between(std::array{ratios(figure.control_harms)}, ratios(harms));
  groups.shift.before *= median(figure.befores);
  return groups;
}

Judged judged_by_policy(const Figure& groups, const Judge& judge) {
  Pairing pairing;
  pairing.figures = {groups};
  return judge_pairing(pairing, judge).front();
}

Judged told_of_the_group(Judged judged, std::size_t members, const std::string& model) {
  judged.change.node.clear();
  judged.change.summary += fmt::format(
      " These are {} upgraded results of {} together, against the controls; not each need show it.",
      members, model);
  return judged;
}

}  // namespace

std::optional<Judged> group_change(const Survey& survey, const std::string& model,
                                   const FleetFigure& figure, Policy& policy) {
  const Judge judge{policy, survey.figures.at(model).size(), [&figure](const Figure& each) {
                      return Allowance{
                          least_allowance(each),
                          fmt::format("{} controls, as a group", figure.control_harms.size())};
                    }};
  const auto worse_group = [&](const std::vector<double>& harms) {
    const auto groups = group_figure(figure, harms);
    // Controls that got better are no harm to the others.
    return groups && median(harms) > std::log1p(policy.general_threshold()) &&
                   judge_figure(*groups, judge).change.is_harmful()
               ? groups
               : std::nullopt;
  };
  const auto whole = figure.example.key.profiler.empty() ? worse_group(figure.harms) : std::nullopt;
  if (!whole) {
    return std::nullopt;
  }
  // A policy may excuse some nodes. The change must then show without them.
  std::vector<double> unexcused;
  std::optional<Judged> accepted;
  for (std::size_t index = 0; index < figure.members.size(); ++index) {
    Judge own = judge;
    own.node = survey.members[figure.members[index]].member.node;
    Judged judged = judged_by_policy(*whole, own);
    if (fails_a_gate(judged.change)) {
      unexcused.push_back(figure.harms[index]);
    } else if (judged.change.is_harmful()) {
      accepted = std::move(judged);
    }
  }
  if (const auto rest = worse_group(unexcused)) {
    return told_of_the_group(judged_by_policy(*rest, judge), unexcused.size(), model);
  }
  if (accepted) {
    return told_of_the_group(std::move(*accepted), figure.harms.size(), model);
  }
  return std::nullopt;
}

}  // namespace cuperturb
