#include "analysis/stats/paired_rounds.hpp"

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
constexpr int rounds_for_a_test = 5;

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
  decision.doubt = decision.rounds < 2 ? Reason::one_pair : Reason::noisy_rounds;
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

Decision PairedRounds::decide(std::span<const Paired> pairs, Quantity quantity) const {
  Decision decision = cuperturb::decide(pairs, rule_);
  // Noise does not produce such evidence, so a single pair gives a verdict, which the report marks
  // provisional. A second pair must not undo that, although over so few the stricter interval is
  // too wide for anything.
  if (quantity == Quantity::overlap && decision.rounds > 0 && decision.rounds < rounds_for_a_test) {
    if (decision.low.value_or(*decision.ratio) > 1 + threshold()) {
      decision.increase = Status::found;
    } else if (decision.rounds == 1) {
      decision.increase = Status::ruled_out;
    }
  }
  return decision;
}

}  // namespace cuperturb
