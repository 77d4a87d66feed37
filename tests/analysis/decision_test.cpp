#include "analysis/stats/paired_rounds.hpp"

#include <cmath>
#include <limits>

#include "analysis/model/lists.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(decisions)

/// Five pairs whose log ratios have this mean and this standard error.
std::vector<Paired> five_pairs(double mean, double error) {
  std::vector<Paired> pairs;
  for (const double step : {-2, -1, 0, 1, 2}) {
    pairs.push_back({100, 100 * std::exp(mean + step * error * std::sqrt(2))});
  }
  return pairs;
}

BOOST_AUTO_TEST_CASE(the_interval_is_students_t_on_the_log_ratios) {
  // Two-sided points of t with 4 degrees of freedom: 5%, and 1% for five looks.
  for (const auto& [looks, t] : {std::pair(1, 2.776445), std::pair(5, 4.604095)}) {
    const Decision decision = decide(five_pairs(0.2, 0.01), {.looks = looks, .comparisons = 7});
    BOOST_TEST(decision.rounds == 5);
    BOOST_CHECK_CLOSE(decision.baseline.value_or(0), 100, 1e-6);
    BOOST_CHECK_CLOSE(decision.profiled.value_or(0), 100 * std::exp(0.2), 1e-6);
    BOOST_CHECK_CLOSE(decision.low.value_or(0), std::exp(0.2 - t * 0.01), 1e-4);
    BOOST_CHECK_CLOSE(decision.high.value_or(0), std::exp(0.2 + t * 0.01), 1e-4);
  }
}

BOOST_AUTO_TEST_CASE(a_second_round_that_also_loses_much_overlap_does_not_undo_the_first) {
  const auto status_of = [](const std::vector<Paired>& pairs) {
    return name_of(PairedRounds({}).decide(pairs, Quantity::overlap).increase);
  };
  BOOST_TEST(status_of({{100, 306}}) == "found");
  BOOST_TEST(status_of({{100, 306}, {100, 400}}) == "found");
  BOOST_TEST(status_of({{100, 306}, {100, 110}}) == "inconclusive");
  BOOST_TEST(status_of({{100, 306}, {100, 400}, {100, 100}}) == "inconclusive");
}

BOOST_AUTO_TEST_CASE(each_direction_has_its_own_verdict) {
  using enum Status;
  struct Case {
    double mean, error;
    Status increase, decrease;
  };
  for (const Case& known : std::initializer_list<Case>{
           {0.10, 0.005, found, ruled_out},
           {-0.10, 0.005, ruled_out, found},
           {0.00, 0.005, ruled_out, ruled_out},
           {0.03, 0.001, ruled_out, ruled_out},     // certain, but too small to matter
           {0.04, 0.005, inconclusive, ruled_out},  // certain, and may matter
           {0.10, 0.030, inconclusive, ruled_out},  // large, but may be chance
           {0.00, 0.030, inconclusive, inconclusive},
       }) {
    BOOST_TEST_INFO_SCOPE(known.mean << " with an error of " << known.error);
    const Decision decision = decide(five_pairs(known.mean, known.error), {});
    BOOST_TEST(name_of(decision.increase) == name_of(known.increase));
    BOOST_TEST(name_of(decision.decrease) == name_of(known.decrease));
  }
}

BOOST_AUTO_TEST_CASE(looks_and_comparisons_raise_the_bar_for_a_finding) {
  // t is 4.604 at 1% and 8.610 at 0.1%.
  const auto is_found_at = [](double t, const DecisionRule& rule) {
    return decide(five_pairs(0.2, 0.2 / t), rule).increase == Status::found;
  };
  BOOST_TEST(!is_found_at(4.5, {}));
  BOOST_TEST(is_found_at(4.7, {}));
  BOOST_TEST(!is_found_at(8.5, {.looks = 2, .comparisons = 5}));
  BOOST_TEST(is_found_at(8.7, {.looks = 2, .comparisons = 5}));
}

BOOST_AUTO_TEST_CASE(pairing_removes_drift) {
  const std::vector<Paired> pairs{{1, 1.101}, {2, 2.2}, {4, 4.39}, {8, 8.81}, {16, 17.6}};
  BOOST_TEST(name_of(decide(pairs, {}).increase) == "found");
}

BOOST_AUTO_TEST_CASE(one_usable_pair_gives_a_ratio_and_no_verdict) {
  const double infinity = std::numeric_limits<double>::infinity();
  const std::vector<Paired> pairs{{1, 3}, {0, 1}, {1, 0}, {-1, -2}, {1, infinity}, {NAN, 1}};
  const Decision decision = decide(pairs, {});
  BOOST_TEST(decision.rounds == 1);
  BOOST_CHECK_CLOSE(decision.ratio.value_or(0), 3, 1e-6);
  BOOST_TEST(!decision.low.has_value());
  BOOST_TEST(name_of(decision.increase) == "inconclusive");
  BOOST_TEST(name_of(decide({}, {}).increase) == "inconclusive");
}

BOOST_AUTO_TEST_CASE(rounded_figures_that_tie_by_chance_are_no_finding) {
  // A program that prints 2 or 3 at random does this in one of 32 experiments of three rounds.
  BOOST_TEST(name_of(decide(std::vector<Paired>(3, {2, 3}), {}).increase) == "inconclusive");
  BOOST_TEST(name_of(decide(std::vector<Paired>(5, {2, 3}), {}).increase) == "found");
  BOOST_TEST(name_of(decide(std::vector<Paired>(3, {2, 2}), {}).increase) == "ruled-out");
}

BOOST_AUTO_TEST_CASE(a_yes_or_no_fact_must_repeat) {
  BOOST_TEST(repeats(1, 1));
  BOOST_TEST(!repeats(0, 0));
  BOOST_TEST(!repeats(3, 4));
  BOOST_TEST(repeats(4, 5));
  BOOST_TEST(!repeats(6, 30));
  BOOST_TEST(repeats(7, 30));
}

BOOST_AUTO_TEST_CASE(quantiles_are_values_of_the_sample) {
  BOOST_TEST(median({9, 1, 5}) == 5);
  BOOST_TEST(quantile({6, 5, 4, 3, 2, 1}, 0.2) == 2);
  BOOST_TEST(quantile({}, 0.5) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(stopping_rule)

Experiment with_rounds(std::optional<int> exactly, int at_most = 30) {
  Experiment experiment;
  experiment.parameters.runs = exactly;
  experiment.parameters.max_runs = at_most;
  return experiment;
}

std::vector<Verdict> noisy(FindingKind kind) {
  return {{.needs_more_rounds = true, .kind = kind}};
}

std::vector<Verdict> certain(FindingKind kind) {
  return {{.status = Status::found, .kind = kind}};
}

BOOST_AUTO_TEST_CASE(looks_double_up_to_the_limit) {
  BOOST_TEST(planned_looks({}) == (std::vector{5, 10, 20, 30}));
  BOOST_TEST(planned_looks(with_rounds({}, 10)) == (std::vector{5, 10}));
  BOOST_TEST(planned_looks(with_rounds({}, 3)) == std::vector{3});
  BOOST_TEST(planned_looks(with_rounds(12)) == std::vector{12});
}

BOOST_AUTO_TEST_CASE(many_profilers_or_ranks_put_the_first_look_off) {
  Experiment experiment;
  experiment.profilers.resize(3, {"a"});
  BOOST_TEST(planned_looks(experiment) == (std::vector{5, 10, 20, 30}));
  experiment.ranks.count = 4;
  BOOST_TEST(planned_looks(experiment) == (std::vector{6, 10, 20, 30}));
  experiment.ranks.count = 5;
  BOOST_TEST(planned_looks(experiment) == (std::vector{7, 10, 20, 30}));
  experiment.ranks.count = 1024;
  BOOST_TEST(planned_looks(experiment) == (std::vector{10, 20, 30}));
}

BOOST_AUTO_TEST_CASE(the_rule_counts_looks_metrics_and_profilers) {
  Experiment experiment;
  experiment.profilers = {{"a"}};
  experiment.parameters.threshold_percent = 2;
  const DecisionRule one = rule_for(experiment);
  BOOST_TEST(one.threshold == 0.02);
  BOOST_TEST(one.looks == 4);
  experiment.profilers = {{"a"}, {"b"}, {"c"}};
  experiment.parameters.metrics = {{"step", "(.*)"}};
  BOOST_TEST(rule_for(experiment).comparisons == 3 * (one.comparisons + 1));
}

BOOST_AUTO_TEST_CASE(an_experiment_stops_only_at_a_look) {
  for (int round = 1; round <= 12; ++round) {
    BOOST_TEST(is_settled(certain(FindingKind::slowdown), round, {}) == (round % 5 == 0));
  }
  BOOST_TEST(!is_settled(certain(FindingKind::slowdown), 5, with_rounds(8)));
}

BOOST_AUTO_TEST_CASE(only_noise_prolongs_an_experiment_and_not_that_of_launch_cost) {
  BOOST_TEST(!is_settled(noisy(FindingKind::slowdown), 5, {}));
  BOOST_TEST(is_settled(noisy(FindingKind::launch_overhead), 5, {}));
  const std::vector<Verdict> without_evidence{{.kind = FindingKind::serialization}};
  BOOST_TEST(is_settled(without_evidence, 5, {}));
}

BOOST_AUTO_TEST_CASE(failures_end_it_sooner) {
  BOOST_TEST(!is_settled(certain(FindingKind::hang), 1, {}));
  BOOST_TEST(is_settled(certain(FindingKind::hang), 2, with_rounds(8)));
  BOOST_TEST(!is_settled(certain(FindingKind::crash), 2, {}));
  BOOST_TEST(is_settled(certain(FindingKind::crash), 3, {}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
