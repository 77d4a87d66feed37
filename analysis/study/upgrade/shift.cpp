#include "analysis/study/upgrade/shift.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

namespace cuperturb {
namespace {

/// For a whole comparison, however many figures and nodes it has.
constexpr double false_change_rate = 0.01;
/// Stored figures are rounded, so runs can agree to the last digit.
constexpr double least_error = 1e-4;
/// Half of a 50% interval, in standard errors. Scatter alone takes a figure of an unchanged machine
/// just past its limit now and then, but hardly this much further.
constexpr double probable_errors = 0.6745;

struct TrimmedMean {
  double mean = 0;
  double variance = 0;  ///< Of the mean.
  double freedom = 0;
};

TrimmedMean trimmed_log_mean(std::vector<double> values) {
  // One run at either end from seven runs on: with fewer, too little would be left.
  constexpr std::size_t runs_for_each_trimmed_pair = 7;
  std::ranges::transform(values, values.begin(), [](double value) { return std::log(value); });
  std::ranges::sort(values);
  const auto cut = static_cast<std::ptrdiff_t>(values.size() / runs_for_each_trimmed_pair);
  const std::span<const double> kept(values.begin() + cut, values.end() - cut);
  const double mean = boost::math::statistics::mean(kept.begin(), kept.end());
  if (kept.size() < fewest_telling_runs) {
    return {mean};
  }
  std::fill(values.begin(), values.begin() + cut, kept.front());
  std::fill(values.end() - cut, values.end(), kept.back());
  const double squares =
      boost::math::statistics::variance(values) * static_cast<double>(values.size());
  const auto count = static_cast<double>(kept.size());
  return {mean, squares / (count * (count - 1)), count - 1};
}

/// Whether chance would make a shift so large in none of `comparisons`.
bool is_beyond_chance(const Shift& shift, std::size_t comparisons) {
  const boost::math::students_t distribution(shift.pooled_freedom);
  return 2 * cdf(complement(distribution, std::abs(shift.size) / shift.error)) <
         false_change_rate / static_cast<double>(comparisons);
}

}  // namespace

double Shift::margin() const {
  // A fleet needs a million of these, and each quantile takes microseconds.
  static const auto multipliers = [] {
    std::array<double, 100> table{};
    for (std::size_t index = 0; index < table.size(); ++index) {
      table[index] = quantile(boost::math::students_t(static_cast<double>(index + 1)), 0.975);
    }
    return table;
  }();
  return error *
         multipliers[std::clamp<std::size_t>(std::lround(freedom), 1, multipliers.size()) - 1];
}

Shift shift_between(std::span<const std::vector<double>> before, const std::vector<double>& after) {
  const auto visits = static_cast<double>(before.size());
  std::vector<double> means;
  TrimmedMean earlier;
  for (const std::vector<double>& samples : before) {
    const TrimmedMean visit = trimmed_log_mean(samples);
    means.push_back(visit.mean);
    earlier.mean += visit.mean / visits;
    earlier.variance += visit.variance / (visits * visits);
    earlier.freedom += visit.freedom;
  }
  const TrimmedMean later = trimmed_log_mean(after);
  Shift shift{
      .before = std::exp(earlier.mean),
      .size = later.mean - earlier.mean,
      .runs = std::min(after.size(),
                       std::ranges::max_element(before, {}, &std::vector<double>::size)->size()),
      .visits = before.size()};
  if (before.size() > 1) {
    shift.visit_deviation = std::sqrt(boost::math::statistics::sample_variance(means));
    shift.visit_range = std::ranges::max(means) - std::ranges::min(means);
  }
  if (shift.runs >= fewest_telling_runs) {
    const double variance = earlier.variance + later.variance;
    shift.error = std::max(std::sqrt(variance), least_error);
    shift.pooled_freedom = 2 * std::min(earlier.freedom, later.freedom);
    shift.freedom = variance == 0 ? std::min(earlier.freedom, later.freedom)
                                  : variance * variance /
                                        (earlier.variance * earlier.variance / earlier.freedom +
                                         later.variance * later.variance / later.freedom);
  }
  return shift;
}

Outcome outcome_of(const Shift& shift, const ShiftRule& rule) {
  const double harm = rule.higher_is_better ? -shift.size : shift.size;
  const double limit = rule.threshold + rule.allowance;
  if (shift.runs < fewest_telling_runs) {
    return harm > limit ? Outcome::suspect : Outcome::too_few_runs;
  }
  const double surely = std::abs(harm) - shift.margin();
  if (std::abs(harm) > limit && surely > rule.allowance) {
    if (is_beyond_chance(shift, rule.comparisons)) {
      return harm > 0 ? Outcome::worse : Outcome::better;
    }
    if (harm > 0) {
      return Outcome::suspect;
    }
  }
  if (harm - probable_errors * shift.error > limit) {
    return Outcome::suspect;
  }
  return harm + shift.margin() < limit ? Outcome::same : Outcome::noisy;
}

}  // namespace cuperturb
