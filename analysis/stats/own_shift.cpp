#include "analysis/stats/own_shift.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/bivariate_statistics.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

#include "analysis/model/lists.hpp"

namespace cuperturb {
namespace {

// Among fewer, a single call that changed would move the others' median.
constexpr std::size_t fewest_others = 3;
constexpr std::size_t fitted_terms = 2;

/// The intercept of a least-squares line: the change in a round in which the control has none.
OwnShift intercept_of(const std::vector<double>& change, const std::vector<double>& control) {
  namespace statistics = boost::math::statistics;
  const auto [control_mean, mean, covariance] = statistics::means_and_covariance(control, change);
  const double control_variance = statistics::variance(control);
  const double slope = covariance / control_variance;
  const auto freedom = static_cast<double>(change.size() - fitted_terms);
  const double unexplained = statistics::variance(change) - slope * covariance;
  const double error =
      std::sqrt(unexplained / freedom * (1 + control_mean * control_mean / control_variance));
  if (!(error > 0)) {  // Rounded figures can agree exactly.
    return {};
  }
  const double size = mean - slope * control_mean;
  return {size, 2 * cdf(complement(boost::math::students_t(freedom), std::abs(size) / error))};
}

std::vector<double> median_of_others(std::span<const std::vector<double>> calls, std::size_t own) {
  std::vector<double> medians;
  for (std::size_t round = 0; round < calls[own].size(); ++round) {
    std::vector<double> others = transformed(calls, [round](auto& call) { return call[round]; });
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(own));
    medians.push_back(median(others));
  }
  return medians;
}

}  // namespace

std::vector<OwnShift> own_shifts(std::span<const std::vector<double>> log_ratios) {
  std::vector<OwnShift> shifts(log_ratios.size());
  if (log_ratios.size() > fewest_others && log_ratios.front().size() > fitted_terms) {
    for (std::size_t call = 0; call < shifts.size(); ++call) {
      shifts[call] = intercept_of(log_ratios[call], median_of_others(log_ratios, call));
    }
  }
  return shifts;
}

}  // namespace cuperturb
