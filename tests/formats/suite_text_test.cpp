#include "tests/formats/checks.hpp"
#include "tests/formats/specimens.hpp"
#include "tool/formats/formats.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(suite_text)

BOOST_AUTO_TEST_CASE(the_verdict_comes_before_the_table) {
  Report report = specimen::suite("x");
  check_says(render_text(report, {}), {"changes how 1 of 2 workloads runs. workload x"});
  for (Finding& finding : report.findings) {
    finding.status = Status::inconclusive;
  }
  check_says(render_text(report, {}), {"Nothing could be checked", "workload x"});
  report.findings.front().status = Status::ruled_out;
  check_says(render_text(report, {}),
             {"Only 1 of 2 workloads could be checked", "13 checks are inconclusive."});
}

BOOST_AUTO_TEST_CASE(a_simulation_is_called_one_in_every_format) {
  for (const Report& report : {specimen::suite("x"), specimen::experiment("x")}) {
    BOOST_TEST(render_text(report, {}).starts_with("x (a simulation) "));
    BOOST_TEST(render_markdown(report, false).starts_with("### x (a simulation) "));
    check_says(render_junit(report, {}), {"<testsuite name=\"x (a simulation)\""});
    check_says(render_csv(report), {"remark,,x,x,", "It is a simulation."});
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
