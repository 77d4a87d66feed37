// --metric and --fail-on. The programs print fixed figures, so no verdict depends on timing.
#include "tool/formats/gate.hpp"
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(metrics_and_gates, Workspace)

namespace {

constexpr const char* printing_body = R"(
if [ -n "$PROFILED" ]; then cost=20; else cost=10; fi
echo "cost 999"; echo "cost $cost"; echo "cost $cost" >&2)";

}  // namespace

BOOST_AUTO_TEST_CASE(a_printed_figure_is_compared_by_the_median_of_its_series) {
  const Answer answer = ask({"run", "--runs", "5", "-p", "PROFILED=1", "--metric",
                             "cost=cost (\\d+)", script("printing", printing_body)});
  BOOST_TEST(answer.status("slowdown") == "found");
  const Json& cost = answer.evidence("slowdown", "cost");
  const auto within_rounding = boost::test_tools::tolerance(1e-9);
  BOOST_TEST(cost.at("baseline").get<double>() == 10.0, within_rounding);
  BOOST_TEST(cost.at("ratio").get<double>() == 2.0, within_rounding);
  BOOST_TEST(cost.at("rounds") == 5);
  BOOST_TEST(cost.at("source") == "program");
}

BOOST_AUTO_TEST_CASE(a_stored_experiment_can_be_judged_by_new_metrics_and_thresholds) {
  const Words run{"run",        "--runs", "5",   "-p",
                  "PROFILED=1", "-o",     "out", script("printing", printing_body)};
  BOOST_TEST_REQUIRE(invoke(run).status == 0);
  const std::string cost = "cost=cost (\\d+)";
  const std::string rate = "rate:higher=cost (\\d+)";
  BOOST_TEST(ask({"report", "out", "--metric", rate}).status("speedup") == "found");
  BOOST_TEST(ask({"report", "out", "--metric", "x=absent (\\d+)"}).status("slowdown") !=
             "ruled-out");
  BOOST_TEST(invoke({"report", "out", "--metric", cost, "--fail-on", "any"}).status == 1);
  BOOST_TEST(invoke({"report", "out", "--metric", rate, "--fail-on", "speedup"}).status == 1);
  BOOST_TEST(invoke({"report", "out", "--metric", cost, "--fail-on", "any", "--threshold", "1e6"})
                 .status == 0);
}

BOOST_AUTO_TEST_CASE(the_exit_status_follows_the_gated_kinds,
                     *boost::unit_test::precondition(has_two_cpus)) {
  const auto status_with = [this](const std::string& kinds) {
    return invoke({"run", "--quick", "-p", pinning_wrapper(), "--fail-on", kinds, "true"}).status;
  };
  BOOST_TEST(status_with("hang,crash") == 0);
  BOOST_TEST(status_with("serialization") == 3);
  BOOST_TEST(status_with("affinity") == 1);
  BOOST_TEST(status_with("slowdown") == 3);
  BOOST_TEST(status_with("slowdown, affinity") == 1);
  BOOST_TEST(status_with("any") == 1);
}

BOOST_AUTO_TEST_CASE(a_failing_program_takes_precedence_over_the_gate) {
  check_refusal({"run", "-p", "none", "--fail-on", "any", "false"}, "exits with status 1");
}

BOOST_AUTO_TEST_CASE(any_leaves_out_improvements_and_undecided_launch_cost) {
  const auto status_for = [](const char* kinds, FindingKind kind, Status status) {
    Report report;
    report.findings.emplace_back();
    report.findings.back().kind = kind;
    report.findings.back().status = status;
    Gate gate;
    gate.add(kinds);
    return static_cast<int>(gate.status_for(report));
  };
  BOOST_TEST(status_for("regression", FindingKind::kernel_time, Status::found) == 1);
  BOOST_TEST(status_for("regression", FindingKind::speedup, Status::found) == 0);
  BOOST_TEST(status_for("any", FindingKind::speedup, Status::found) == 0);
  BOOST_TEST(status_for("any", FindingKind::launch_overhead, Status::inconclusive) == 0);
  BOOST_TEST(status_for("any", FindingKind::launch_overhead, Status::found) == 1);
  BOOST_TEST(status_for("any", FindingKind::starvation, Status::inconclusive) == 3);
  BOOST_TEST(status_for("launch-overhead", FindingKind::launch_overhead, Status::inconclusive) ==
             3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
