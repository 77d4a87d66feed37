#include "analysis/stats/paired_rounds.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <limits>

#include "analysis/model/lists.hpp"
#include "analysis/model/thresholds.hpp"

namespace cuperturb {
namespace {

// A false finding is the worst outcome, so it gets the smaller allowance. Both are for a whole
// experiment.
constexpr double false_finding_rate = 0.01;
constexpr double interval_miss_rate = 0.05;
// Rounded figures can give every round the same ratio by chance, which leaves t infinite.
constexpr int rounds_to_trust_a_tie = 5;
constexpr int rounds_for_a_test = 5;
constexpr std::size_t rounds_to_outvote_one = 3;
// Where times have two humps, all rounds but one of seven agree by chance once in 400. That
// is too often for many comparisons, which need one more.
constexpr std::size_t rounds_to_outvote_without_steps = 7;
constexpr int few_comparisons = 4;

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

bool finds(const Decision& decision) {
  return decision.increase == Status::found || decision.decrease == Status::found;
}

/// Without the round that lies furthest from the others.
std::vector<Paired> without_odd_round(std::vector<Paired> pairs) {
  const auto log_ratio = [](const Paired& pair) { return std::log(pair.profiled / pair.baseline); };
  const double usual = median_of(pairs, log_ratio);
  pairs.erase(std::ranges::max_element(
      pairs, {}, [&](const Paired& pair) { return std::abs(log_ratio(pair) - usual); }));
  return pairs;
}

bool all_have_steps(const std::vector<Paired>& pairs) {
  return std::ranges::all_of(pairs, [](auto& pair) { return pair.noise.has_value(); });
}

double strictness_of(const DecisionRule& rule) {
  return boost::math::quantile(
      boost::math::complement(boost::math::normal(), false_finding_rate / (2 * rule.comparisons)));
}

/// What few rounds, or rounds of which one is odd, leave open although the effect is large.
std::optional<Decision> decide_on_large_effect(const std::vector<Paired>& pairs,
                                               const DecisionRule& rule) {
  const bool has_steps = all_have_steps(pairs);
  const double strictness = strictness_of(rule);
  if (has_steps) {
    if (const Decision all = decide_by_prior(pairs, rule.threshold, strictness);
        finds(all) || pairs.size() == 1) {
      return all;
    }
  }
  if (pairs.size() < (has_steps ? rounds_to_outvote_one
                                : rounds_to_outvote_without_steps +
                                      (rule.comparisons > few_comparisons ? 1 : 0))) {
    return std::nullopt;
  }
  const std::vector<Paired> others = without_odd_round(pairs);
  // Any of the rounds could have been the one that is left out.
  const DecisionRule stricter{std::max(rule.threshold, thresholds.large_effect), rule.looks,
                              rule.comparisons * static_cast<int>(pairs.size())};
  const Decision rest =
      has_steps ? decide_by_prior(others, rule.threshold, strictness) : decide(others, stricter);
  return finds(rest) ? std::optional(rest) : std::nullopt;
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
  // provisional. A second pair must not undo that, although over so few any interval can be too
  // wide for anything.
  if (quantity == Quantity::overlap && decision.rounds > 0 && decision.rounds < rounds_for_a_test) {
    const bool is_large_in_each = std::ranges::all_of(pairs, [this](const Paired& pair) {
      return pair.profiled > (1 + std::max(threshold(), thresholds.large_effect)) * pair.baseline;
    });
    if (is_large_in_each || decision.low.value_or(*decision.ratio) > 1 + threshold()) {
      decision.increase = Status::found;
    } else if (decision.rounds == 1) {
      decision.increase = Status::ruled_out;
    }
  }
  if (quantity == Quantity::overlap || decision.rounds == 0 || finds(decision)) {
    return decision;
  }
  std::vector<Paired> valid(pairs.begin(), pairs.end());
  std::erase_if(valid, [](const Paired& pair) {
    return !std::isfinite(std::log(pair.profiled) - std::log(pair.baseline));
  });
  if (auto large = decide_on_large_effect(valid, rule_)) {
    const StepNoise noise = valid.front().noise.value_or(StepNoise{});
    const double by_host = large->ratio > 1 ? noise.host_slower : noise.host_faster;
    large->doubt = noise.steadiness == Steadiness::unknown ? Reason::host_unknown
                   : by_host > thresholds.probe_gain * thresholds.steady_host
                       ? Reason::host_changed
                       : Reason::one_pair_of_steps;
    return *large;
  }
  // So few rounds say less of their own spread than the prior does.
  if (decision.rounds < rounds_for_a_test && all_have_steps(valid)) {
    const Decision by_prior = decide_by_prior(valid, rule_.threshold, strictness_of(rule_));
    if (by_prior.high.value() / by_prior.low.value() <
            decision.high.value() / decision.low.value() &&
        decision.increase != Status::ruled_out) {
      return by_prior;
    }
  }
  return decision;
}

}  // namespace cuperturb
