// Only evidence from the machine itself lets a clear change pass.
#include "tests/upgrade/generated_fleet.hpp"
#include "tests/upgrade/visits.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(drift_and_change)

namespace {

SmallResult visit_with(const std::string& workload, Measure measure, double factor) {
  SmallResult result = visit("visit2");
  scale(result, workload, measure, factor);
  return result;
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_built_in_allowance_makes_a_change_inconclusive_and_never_the_same) {
  const SmallResult before = visit("visit2");
  for (const auto& [workload, measure, factor] :
       {std::tuple{"copy-overlap", Measure::program_time, 1.6},
        {"launch-storm", Measure::call, 4.0},
        {"launch-storm", Measure::launch_cost, 1.3}}) {
    const SmallResult after = visit_with(workload, measure, factor);
    const Report report = compared(before, after);
    BOOST_TEST(gate_status(report) != 0, workload);
    BOOST_TEST(name_of(report.upgrade->changes.front().direction) == "worse");
    const Report back = compared(after, before);
    BOOST_TEST(gate_status(back) == 0);
    BOOST_TEST(name_of(back.upgrade->changes.front().direction) == "better");
  }
}

BOOST_AUTO_TEST_CASE(several_before_results_decide_either_way) {
  const auto status_after = [](double drift) {
    const std::array before{visit_with("launch-storm", Measure::program_time, 1 / drift),
                            visit("visit2"),
                            visit_with("launch-storm", Measure::program_time, drift)};
    return gate_status(report_of(
        study_results(before, visit_with("launch-storm", Measure::program_time, 1.6), {})));
  };
  BOOST_TEST(status_after(1.002) == 1);
  BOOST_TEST(status_after(1.05) == 3);
  BOOST_TEST(status_after(1.25) == 0);
}

BOOST_AUTO_TEST_CASE(a_real_driver_with_slower_launches_does_not_pass) {
  const Report report = compared(visit("driver-595"), visit("driver-580"));
  BOOST_TEST(gate_status(report) == 3);
  BOOST_TEST(report.upgrade->verdict.starts_with("AFTER may be worse"), report.upgrade->verdict);
}

BOOST_AUTO_TEST_CASE(real_visits_pass_beside_two_others) {
  const std::array before{visit("h100-visit1"), visit("h100-visit2")};
  BOOST_TEST(gate_status(report_of(study_results(before, visit("h100-visit3"), {}))) == 0);
}

BOOST_AUTO_TEST_CASE(a_one_off_call_is_listed_and_gates_nothing) {
  const SmallResult after = visit_with("concurrent-kernels", Measure::setup_call, 3);
  const Report report = compared(visit("visit2"), after);
  BOOST_TEST(gate_status(report) == 0);
  BOOST_TEST(report.upgrade->changes.front().is_harmless);
  BOOST_TEST(name_of(report.upgrade->changes.front().direction) == "worse");
  BOOST_TEST(gate_status(compared(visit("visit2"), visit_with("concurrent-kernels",
                                                              Measure::setup_call, 1000))) == 1);
}

BOOST_AUTO_TEST_CASE(a_gate_on_a_kind_of_finding_covers_the_programs_own) {
  const Report report =
      compared(visit("visit2"), visit_with("launch-storm", Measure::program_time, 3));
  BOOST_TEST(gate_status(report, "slowdown") == 1);
  BOOST_TEST(gate_status(report, "kernel-time") == 0);
  BOOST_TEST(gate_status(compared(visit("visit2"), visit_with("warp-read", Measure::kernel, 3)),
                         "kernel-time") == 1);
}

BOOST_AUTO_TEST_CASE(a_slower_baseline_is_no_good_news) {
  const Report report = compared(visit("visit1"), visit("visit1-planted-blocking"));
  for (const Change& change : report.upgrade->changes) {
    BOOST_TEST((change.direction != Direction::better && change.direction != Direction::fixed),
               change.summary);
  }
  BOOST_TEST(gate_status(report, "blocking-launch") == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
