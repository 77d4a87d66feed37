// Results from separate visits to H200s and H100s, all with one driver. The changes were planted.
#include <cmath>

#include "analysis/stats/across_days.hpp"
#include "tests/upgrade/drift.hpp"
#include "tests/upgrade/visits.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(real_visits)

namespace {

const std::vector<std::string> calibrating_visits{"controls", "quick",       "visit1",
                                                  "visit2",   "h100-visit1", "h100-visit2"};
/// Each list has one model and the same workloads, so its visits can pass a gate against each
/// other.
const std::vector<std::string> alike_visits{"visit1", "visit2"};
const std::vector<std::string> h100_visits{"h100-visit1", "h100-visit2", "h100-visit3"};
const std::vector<std::string> h200_visits{"controls", "quick", "visit1", "visit2", "visit3"};

}  // namespace

BOOST_AUTO_TEST_CASE(separate_visits_never_fail_the_gate) {
  for (const auto& visits : {alike_visits, h100_visits}) {
    for (const std::string& before : visits) {
      for (const std::string& after : visits) {
        const Report report = compared(visit(before), visit(after));
        BOOST_TEST(gate_status(report) != 1,
                   before << " to " << after << ": " << report.upgrade->verdict);
        BOOST_TEST(gate_status(report, "workload-failed,missing") == 0);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(what_other_suites_have_in_common_shows_no_change) {
  for (const std::string& before : h200_visits) {
    for (const std::string& after : h200_visits) {
      const Report report = compared(visit(before), visit(after));
      for (const Change& change : report.upgrade->changes) {
        BOOST_TEST((change.kind == "missing" || change.status != Status::found),
                   before << " to " << after << ", " << change.workload << ": " << change.summary);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_built_in_allowances_are_those_that_the_visits_give) {
  std::vector<SmallResult> visits;
  std::ranges::transform(calibrating_visits, std::back_inserter(visits), visit);
  const auto drifts = drift_among(visits);
  for (const DriftClass drift_class : drift_class_names.values()) {
    BOOST_TEST(built_in_drift(drift_class) == drifts.at(drift_class).allowance(),
               boost::test_tools::tolerance(0.05));
  }
}

BOOST_AUTO_TEST_CASE(planted_launch_blocking_is_named_first_and_explains_the_rest) {
  for (const std::string& before : alike_visits) {
    const Report report = compared(visit(before), visit("visit1-planted-blocking"));
    BOOST_TEST(gate_status(report) == 1);
    BOOST_TEST(harm_in(report) == "regression new launch-blocking");
    BOOST_TEST(report.upgrade->changes.front().subject == "launch-blocking");
    BOOST_TEST(contains(report.upgrade->verdict, "env.CUDA_LAUNCH_BLOCKING (unset to 1)"));
    BOOST_TEST(change_in(report, "concurrent-kernels", "work at once").follows ==
               "launch-blocking");
    BOOST_TEST(change_in(report, "short-kernels", "program time").is_harmful());
  }
}

BOOST_AUTO_TEST_CASE(taking_launch_blocking_away_is_no_regression) {
  const Report report = compared(visit("visit1-planted-blocking"), visit("visit2"));
  BOOST_TEST(gate_status(report, "regression") != 1);
  BOOST_TEST(name_of(change_in(report, "concurrent-kernels", "program time").direction) ==
             "better");
}

BOOST_AUTO_TEST_CASE(a_planted_slow_call_is_a_regression_that_names_it) {
  for (const std::string& before : alike_visits) {
    const Report report = compared(visit(before), visit("visit2-planted-slowed-call"));
    BOOST_TEST(gate_status(report) == 1);
    BOOST_TEST(harm_in(report) == "regression worse api-latency cuPointerGetAttributes");
    BOOST_TEST(std::ranges::count(report.findings, Status::found, &Finding::status) == 1);
    const auto finding = std::ranges::find(report.findings, Status::found, &Finding::status);
    BOOST_TEST(name_of(finding->kind) == "regression");
    BOOST_TEST(finding->evidence.at(0).metric == "cuPointerGetAttributes");
  }
}

BOOST_AUTO_TEST_CASE(planted_one_queue_is_named_with_its_variable) {
  const Report report = compared(visit("visit3"), visit("visit3-planted-one-queue"));
  BOOST_TEST(gate_status(report) == 1);
  BOOST_TEST(harm_in(report) == "regression worse queue-limit queue-limit");
  BOOST_TEST(contains(report.upgrade->verdict, "env.CUDA_DEVICE_MAX_CONNECTIONS (unset to 1)"));
}

BOOST_AUTO_TEST_CASE(one_queue_is_no_regression_where_no_work_waits_for_it) {
  const Report report = compared(visit("visit1"), visit("visit1-planted-one-queue"));
  BOOST_TEST(gate_status(report) != 1);
  BOOST_TEST(warns(report, "env.CUDA_DEVICE_MAX_CONNECTIONS (unset to 1)"));
  BOOST_TEST(gate_status(compared(visit("visit1-planted-one-queue"), visit("visit2"))) != 1);
}

BOOST_AUTO_TEST_CASE(the_memory_curves_have_every_point_in_order) {
  const Report report = compared(visit("visit1"), visit("visit2"));
  const std::vector<Curve>& curves = report.upgrade->curves;
  BOOST_TEST_REQUIRE(curves.size() == 4);
  BOOST_TEST(curves[0].name == "threads");
  BOOST_TEST(curves[0].points.front().parameter == 16);
  BOOST_TEST(curves[0].points.back().parameter == 1024);
  BOOST_TEST(curves[0].points.front().before_ns == 5.762e6, boost::test_tools::tolerance(0.001));
  BOOST_TEST(curves[3].name == "float_int");
  BOOST_TEST(curves[3].points.size() == 32);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
