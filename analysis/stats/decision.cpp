#include "analysis/stats/decision.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <limits>

namespace cuperturb {
namespace {

// A false finding is the worst outcome, so it gets the smaller allowance. Both are for a whole
// experiment.
constexpr double false_finding_rate = 0.01;
constexpr double interval_miss_rate = 0.05;
// Rounded figures can give every round the same ratio by chance, which leaves t infinite.
constexpr int rounds_to_trust_a_tie = 5;

double t_multiplier(int rounds, double miss_rate) {
  const boost::math::students_t distribution(rounds - 1);
  return boost::math::quantile(boost::math::complement(distribution, miss_rate / 2));
}

Status status_of_increase(double mean, double margin, double strict_margin, double threshold) {
  if (mean > strict_margin && mean > threshold) {
    return Status::found;
  }
  return mean + margin < threshold ? Status::ruled_out : Status::inconclusive;
}

}  // namespace

Decision decide(std::span<const Paired> pairs, const DecisionRule& rule) {
  std::vector<double> log_baselines;
  std::vector<double> log_ratios;
  for (const Paired& pair : pairs) {
    const double log_ratio = std::log(pair.profiled) - std::log(pair.baseline);
    if (std::isfinite(log_ratio)) {
      log_baselines.push_back(std::log(pair.baseline));
      log_ratios.push_back(log_ratio);
    }
  }
  Decision decision;
  decision.rounds = static_cast<int>(log_ratios.size());
  if (decision.rounds == 0) {
    return decision;
  }
  const double mean = boost::math::statistics::mean(log_ratios);
  decision.ratio = std::exp(mean);
  decision.baseline = std::exp(boost::math::statistics::mean(log_baselines));
  decision.profiled = *decision.baseline * *decision.ratio;
  if (decision.rounds == 1) {
    return decision;
  }

  const double error =
      std::sqrt(boost::math::statistics::sample_variance(log_ratios) / decision.rounds);
  const double margin = error * t_multiplier(decision.rounds, interval_miss_rate / rule.looks);
  const double strict_margin =
      error == 0 && decision.rounds < rounds_to_trust_a_tie
          ? std::numeric_limits<double>::infinity()
          : error *
                t_multiplier(decision.rounds, false_finding_rate / (rule.looks * rule.comparisons));
  const double threshold = std::log1p(rule.threshold);
  decision.low = std::exp(mean - margin);
  decision.high = std::exp(mean + margin);
  decision.increase = status_of_increase(mean, margin, strict_margin, threshold);
  decision.decrease = status_of_increase(-mean, margin, strict_margin, threshold);
  return decision;
}

bool repeats(std::size_t hits, std::size_t runs) {
  // Were both arms alike, this many would all fall in one given arm less than once in 100 times.
  constexpr std::size_t beyond_chance = 7;
  constexpr std::size_t shortest_run_with_a_miss = 5;
  const std::size_t misses_allowed = runs >= shortest_run_with_a_miss ? 1 : 0;
  return hits > 0 && (hits + misses_allowed >= runs || hits >= beyond_chance);
}

double quantile(std::vector<double> values, double share) {
  if (values.empty()) {
    return 0;
  }
  const auto rank = std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

}  // namespace cuperturb
