#include "analysis/stats/control_variate.hpp"

#include <algorithm>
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
constexpr double false_slope_rate = 0.01;

}  // namespace

LogRatios log_ratios_of(const std::vector<double>& before, const std::vector<double>& after) {
  LogRatios ratios;
  std::ranges::transform(before, after, std::back_inserter(ratios),
                         [](double one, double other) { return std::log(other / one); });
  return ratios;
}

double two_sided_p(double estimate, double error, double freedom) {
  return 2 * cdf(complement(boost::math::students_t(freedom), std::abs(estimate) / error));
}

std::optional<AdjustedShift> adjusted_for(const LogRatios& control, const LogRatios& change) {
  if (control.size() != change.size() || change.size() <= fitted_terms) {
    return std::nullopt;
  }
  namespace statistics = boost::math::statistics;
  const auto [control_mean, mean, covariance] = statistics::means_and_covariance(control, change);
  const double control_variance = statistics::variance(control);
  const double slope = covariance / control_variance;
  const auto freedom = static_cast<double>(change.size() - fitted_terms);
  const double slope_error =
      std::sqrt((statistics::variance(change) - slope * covariance) / (freedom * control_variance));
  // Rounded figures can agree exactly, which leaves no number.
  if (!(slope > 0 && slope_error > 0) ||
      two_sided_p(slope, slope_error, freedom) > false_slope_rate) {
    return std::nullopt;
  }
  return AdjustedShift{mean - slope * control_mean,
                       slope_error * std::sqrt(control_variance + control_mean * control_mean),
                       freedom};
}

std::optional<AdjustedShift> adjusted_for_others(std::span<const LogRatios> calls,
                                                 std::size_t own) {
  if (calls.size() <= fewest_others) {
    return std::nullopt;
  }
  LogRatios medians;
  for (std::size_t round = 0; round < calls[own].size(); ++round) {
    LogRatios others = transformed(calls, [round](auto& call) { return call[round]; });
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(own));
    medians.push_back(median(others));
  }
  return adjusted_for(medians, calls[own]);
}

}  // namespace cuperturb
