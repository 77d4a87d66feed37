// Driver trials that are made up from the figures of a real result.
#include <cmath>
#include <random>

#include "analysis/model/lists.hpp"
#include "tests/support/command.hpp"
#include "tests/upgrade/visits.hpp"

namespace cuperturb::testing {
namespace {

/// The host's speed swings from round to round, alike for all drivers, and each run has its noise.
SmallResult trial_of(std::initializer_list<const char*> drivers, std::uint64_t seed) {
  constexpr int rounds = 8;
  std::mt19937_64 random(seed);
  std::normal_distribution<> normal;
  std::vector<double> speeds(rounds);
  std::ranges::generate(speeds, [&] { return std::exp(0.2 * normal(random)); });
  static const SmallResult pattern = visit("h100-visit1");
  const auto side = [&](const char* driver) {
    SmallResult result = pattern;
    result.driver = driver;
    for (WorkloadResult& workload : result.workloads) {
      for (Series& series : workload.series) {
        series.samples = transformed(speeds, [&, usual = series.samples.front()](double speed) {
          return usual * speed * std::exp(0.01 * normal(random));
        });
      }
    }
    return result;
  };
  SmallResult installed = side("");
  installed.candidates = transformed(drivers, side);
  return installed;
}

struct Trials {
  ScratchFolder folder;

  [[nodiscard]] Report report_on(const SmallResult& trial) const {
    store_result(trial, folder / "trial");
    return analyze(folder / "trial");
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(trials, Trials)

BOOST_AUTO_TEST_CASE(a_tenth_in_one_call_or_kernel_shows_through_a_host_that_swings) {
  SmallResult trial = trial_of({"slow", "fast"}, 1);
  scale(trial.candidates[0], "api-latency", Measure::call, 1.1, "cuMemsetD8Async");
  for (const char* workload : {"launch-storm", "api-latency"}) {
    scale(trial.candidates[1], workload, Measure::call, 0.85, "cuLaunchKernel");
  }
  const Report report = report_on(trial);
  BOOST_TEST(harm_in(report) == "regression worse api-latency cuMemsetD8Async");
  BOOST_TEST(report.upgrade->verdict ==
             "Driver slow is worse. Driver fast is better, and nothing is found worse.");
  const auto is_told = [](const Change& change) {
    return change.status == Status::found && change.follows.empty() && change.driver == "fast";
  };
  BOOST_TEST(std::ranges::count_if(report.upgrade->changes, is_told) == 1);
  BOOST_TEST(gate_status(report) == 1);

  // The same figures from two days show nothing.
  SmallResult another_day = trial.candidates[0];
  another_day.driver.clear();
  BOOST_TEST(harm_in(compared(trial, another_day)) == "");
}

BOOST_AUTO_TEST_CASE(the_workload_for_calls_needs_less_proof_and_alone_asks_for_more_rounds) {
  SmallResult trial = trial_of({"slow"}, 4);
  SmallResult& slow = trial.candidates[0];
  // Other calls would confirm the change.
  for (SmallResult* side : {&trial, &slow}) {
    std::erase_if(named(side->workloads, "api-latency").series, [](const Series& series) {
      return series.measure == Measure::call && series.name != "cuLaunchKernel";
    });
  }
  const auto plant = [&](const std::string& workload, const std::vector<double>& ratios) {
    const auto samples_in = [&](SmallResult& side) -> std::vector<double>& {
      return named(named(side.workloads, workload).series, "cuLaunchKernel").samples;
    };
    std::ranges::transform(samples_in(trial), ratios, samples_in(slow).begin(), std::multiplies());
    return study_results({&trial, 1}, slow);
  };
  const std::vector<double> tenth{1.08, 1.12, 1.085, 1.115, 1.09, 1.11, 1.1, 1.1};
  const std::vector<double> noise{0.9, 1.1, 0.9, 1.1, 0.9, 1.1, 0.9, 1.1};
  const std::vector<double> none(noise.size(), 1);
  BOOST_TEST(harm_in(report_of(plant("api-latency", tenth))) == "");
  for (SmallResult* side : {&trial, &slow}) {
    named(side->workloads, "api-latency").name = call_workload;
  }
  BOOST_TEST(harm_in(report_of(plant(call_workload, tenth))) ==
             "regression worse api-latency --spread cuLaunchKernel");
  BOOST_TEST(needs_more_rounds(plant(call_workload, noise), false));
  plant(call_workload, none);
  BOOST_TEST(!needs_more_rounds(plant("launch-storm", noise), false));
}

BOOST_AUTO_TEST_CASE(an_equal_driver_passes) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const SmallResult trial = trial_of({"equal"}, seed);
    BOOST_TEST(gate_status(compared(trial, trial.candidates[0])) == 0, "seed " << seed);
  }
}

BOOST_AUTO_TEST_CASE(a_real_trial_names_a_planted_kernel_and_clears_a_copy) {
  const Report report = analyze(visit_file("trial-planted"));
  BOOST_TEST(report.upgrade->verdict ==
             "Driver planted is worse. No change was found with driver 580.178.04 in same.");
  BOOST_TEST(contains(report.upgrade->changes.front().subject, "spin"));
  BOOST_TEST(report.upgrade->changes.front().evidence->ratio.value() == 1.1,
             boost::test_tools::tolerance(0.005));
}

BOOST_AUTO_TEST_CASE(noise_that_could_hide_much_does_not_pass) {
  SmallResult trial = trial_of({"noisy"}, 2);
  std::vector<double>& times =
      named(trial.candidates[0].workloads, "launch-storm").series[0].samples;
  for (std::size_t round = 0; round < times.size(); ++round) {
    times[round] *= round % 2 == 0 ? 1.4 : 1 / 1.4;
  }
  BOOST_TEST(gate_status(report_on(trial)) == 3);
}

BOOST_AUTO_TEST_CASE(one_that_was_interrupted_early_does_not_pass) {
  SmallResult trial = trial_of({"equal"}, 3);
  for (SmallResult* side : {&trial, &trial.candidates.front()}) {
    for (Series& series : side->workloads.front().series) {
      series.samples.resize(5);
    }
  }
  BOOST_TEST(gate_status(report_on(trial)) == 0);
  trial.candidates.front().workloads.front().stop_reason = "interrupted";
  BOOST_TEST(gate_status(report_on(trial)) == 3);
}

BOOST_AUTO_TEST_CASE(a_fleet_names_the_nodes_on_which_each_driver_is_worse) {
  for (int node = 1; node <= 4; ++node) {
    SmallResult trial = trial_of({"one", "two"}, node);
    if (node % 2 == 0) {
      scale(trial.candidates[node / 2 - 1], "launch-storm", Measure::launch_cost, 1.25);
    }
    store_result(trial, folder / "fleet" / node_name(node));
  }
  const Report report = analyze(folder / "fleet");
  BOOST_TEST(report.upgrade->fleet.value().failing == "node[0002,0004]");
  for (const Change& change : report.upgrade->changes) {
    BOOST_TEST((!change.is_harmful() ||
                change.node == (change.driver == "one" ? "node0002" : "node0004")));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
