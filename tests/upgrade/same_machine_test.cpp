// A real result against an edited copy, where probes show whether the machine is the same.
#include "tests/upgrade/visits.hpp"

namespace cuperturb::testing {
namespace {

void set_probes(SmallResult& result, const std::vector<double>& probes) {
  for (WorkloadResult& workload : result.workloads) {
    workload.host_probes = probes;
  }
}

struct TwoSuites {
  TwoSuites() {
    before.setting["gpu.id"] = "1";
    set_probes(before, {3000, 3010, 2990, 3005, 2995});
    for (Series& series : named(before.workloads, "launch-storm").series) {
      const double usual = series.samples.front();
      series.samples = {usual, usual * 1.01, usual * 0.99, usual * 1.005, usual * 0.995};
    }
    after = before;
    scale(after, "launch-storm", Measure::call, 1.15, "cuLaunchKernel");
  }

  SmallResult before = visit("h100-visit1");
  SmallResult after;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(same_machine, TwoSuites)

BOOST_AUTO_TEST_CASE(at_the_same_speed_the_gate_is_tight) {
  const Report report = compared(before, after);
  BOOST_TEST(harm_in(report) == "regression worse launch-storm cuLaunchKernel");
  BOOST_TEST(!warns(report, "machine changed"));
  scale(after, "launch-storm", Measure::call, 1.08 / 1.15, "cuLaunchKernel");
  BOOST_TEST(gate_status(compared(before, after)) == 0);
}

BOOST_AUTO_TEST_CASE(it_widens_with_the_probes_and_lets_nothing_more_pass) {
  set_probes(after, {3180, 3190, 3170, 3185, 3175});
  BOOST_TEST(gate_status(compared(before, after)) == 3);
  scale(after, "launch-storm", Measure::call, 1.3 / 1.15, "cuLaunchKernel");
  BOOST_TEST(harm_in(compared(before, after)) == "regression worse launch-storm cuLaunchKernel");
}

BOOST_AUTO_TEST_CASE(a_slower_host_is_told_and_blames_no_driver) {
  set_probes(after, {3300, 3310, 3290, 3305, 3295});
  const Report report = compared(before, after);
  BOOST_TEST(gate_status(report) == 3);
  BOOST_TEST(warns(report, "fixed work changes by +10%"));
  BOOST_TEST(warns(report, "--driver"));
}

BOOST_AUTO_TEST_CASE(so_is_one_that_is_only_as_fast_on_average) {
  set_probes(after, {2500, 3600, 3000, 2600, 3450});
  BOOST_TEST(gate_status(compared(before, after)) == 3);
}

BOOST_AUTO_TEST_CASE(another_machine_of_the_same_speed_proves_nothing) {
  after.setting["gpu.id"] = "2";
  const Report report = compared(before, after);
  BOOST_TEST(gate_status(report) == 3);
  BOOST_TEST(warns(report, "another GPU or CPU"));
}

BOOST_AUTO_TEST_CASE(a_setting_that_no_picked_workload_shows_is_named_and_does_not_pass) {
  const Report report = compared(visit("visit1"), visit("visit1-planted-one-queue"));
  BOOST_TEST(gate_status(report) == 3);
  BOOST_TEST(contains(report.upgrade->verdict, "queue-limit, was not run"),
             report.upgrade->verdict);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
