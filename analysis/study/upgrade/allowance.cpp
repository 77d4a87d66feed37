#include "analysis/study/upgrade/allowance.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/model/quantile.hpp"
#include "analysis/report/wording.hpp"

namespace cuperturb {
namespace {

/// Normal drift goes this far in about one of a thousand million figures.
constexpr double deviations_allowed = 6;
/// A few visits can agree by chance, so the built-in allowance counts as this many more.
constexpr double built_in_weight = 2;
constexpr double deviations_per_median_distance = 1.4826;

/// The spread of a fleet may be a fault's and not drift, so it counts only up to this.
double most_allowance(const Figure& figure) {
  return 2 * built_in_allowance(figure);
}

double blended(const Figure& figure, double deviation, double weight) {
  const double built_in = built_in_allowance(figure);
  const double observed = deviations_allowed * deviation;
  return std::max(least_allowance(figure),
                  std::sqrt((built_in_weight * built_in * built_in + weight * observed * observed) /
                            (built_in_weight + weight)));
}

}  // namespace

double built_in_drift(DriftClass drift_class) {
  switch (drift_class) {
    case DriftClass::gpu:
      return 0.06;
    case DriftClass::host:
      return 0.86;
    case DriftClass::call:
      return 3.3;
    case DriftClass::setup:
      break;
  }
  return 12.3;
}

double built_in_allowance(const Figure& figure) {
  return std::log1p(std::lerp(built_in_drift(DriftClass::gpu),
                              built_in_drift(traits_of(figure.key.measure).host_part),
                              figure.host_share));
}

double least_allowance(const Figure& figure) {
  return built_in_allowance(figure) / 3;
}

Allowance allowance_from_visits(const Figure& figure) {
  const Shift& shift = figure.shift;
  if (shift.visits == 1) {
    return {built_in_allowance(figure), "built in"};
  }
  const auto visits = static_cast<double>(shift.visits);
  // AFTER drifts by one deviation, and the mean of the visits by a little.
  const double deviation = shift.visit_deviation * std::sqrt(1 + 1 / visits);
  // A few visits overstate drift as easily as they understate it.
  const double most = std::max(built_in_allowance(figure), 2 * shift.visit_range);
  return {std::clamp(blended(figure, deviation, visits - 1), shift.visit_range, most),
          counted(shift.visits, "BEFORE result")};
}

Crowd crowd_of(std::vector<double> harms) {
  if (harms.empty()) {
    return {};
  }
  std::ranges::sort(harms);
  const auto median_distance = [](std::vector<double> values, double from) {
    for (double& value : values) {
      value = std::abs(value - from);
    }
    return values.empty() ? 0 : median(values);
  };
  const double centre = median(harms);
  return {.nodes = harms.size(),
          .centre = centre,
          .lower_quartile = harms[harms.size() / 4],
          .deviation = deviations_per_median_distance * median_distance(harms, centre),
          .distance = median_distance(harms, 0),
          .gain = median_distance({harms.begin(), std::ranges::lower_bound(harms, 0.0)}, 0)};
}

Allowance allowance_from_controls(const Figure& figure, const Crowd& controls) {
  const double shared = std::max(0.0, controls.centre);
  const double spread =
      blended(figure, controls.deviation, static_cast<double>(controls.nodes - 1));
  // Controls that disagree, or that take over twice as long, have a fault of their own.
  const double credible =
      std::clamp(controls.lower_quartile, 0.0, std::log(2)) + built_in_allowance(figure);
  return {shared + std::min(spread, most_allowance(figure)), counted(controls.nodes, "control"),
          std::max(0.0, shared - credible)};
}

Allowance allowance_among_peers(const Figure& figure, const Crowd& peers) {
  Allowance own = allowance_from_visits(figure);
  // Drift goes both ways and a regression only one, however uneven it is. So the nodes that got
  // better bound the drift.
  const double deviation = std::min(peers.deviation, deviations_per_median_distance * peers.gain);
  const double spread = std::min(deviations_allowed * deviation, most_allowance(figure));
  if (peers.nodes >= fewest_telling_peers && spread > own.size) {
    return {spread, "the spread of " + counted(peers.nodes, "node")};
  }
  return own;
}

}  // namespace cuperturb
