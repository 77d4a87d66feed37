// Fixtures of what the recordings lack: trace formats 1.3 and 1.5 to 1.7, settings, ranks, packed
// traces and output that was cut. They were made with the doubles of the driver and CUPTI.
#include <boost/test/unit_test.hpp>
#include <filesystem>

#include <algorithm>
#include "cuperturb/analyze.hpp"
#include "tests/acceptance/cases.hpp"

namespace cuperturb::testing {
namespace {

Report open_whole(const char* name) {
  Report report = analyze(std::filesystem::path(SIMULATED_RESULTS) / name);
  for (const std::string& warning : report.warnings) {
    BOOST_ERROR(name << ": " << warning);
  }
  return report;
}

BOOST_AUTO_TEST_CASE(an_experiment_of_trace_format_1_3_opens_with_its_setting) {
  const Report report = open_whole("simulated-1.3/single");
  check_expectations(
      {"single", {}, {{"cupti-serial", {FindingKind::serialization}, {FindingKind::crash}}}},
      report);
  BOOST_TEST(report.experiment.value().setting.at("cupti") == "130001");
}

BOOST_AUTO_TEST_CASE(and_so_does_one_with_ranks) {
  const Expectation blocked{"launch-blocking",
                            {FindingKind::serialization, FindingKind::blocking_launch},
                            {FindingKind::crash, FindingKind::work_change}};
  check_expectations({"ranks", {}, {blocked}}, open_whole("simulated-1.3/ranks"));
}

BOOST_AUTO_TEST_CASE(a_trial_of_format_1_7_keeps_both_drivers) {
  const Report report = open_whole("simulated-1.7/trial");
  BOOST_TEST(report.upgrade.value().drivers.at(1).library == "libcuda.so.600.1.2");
  BOOST_TEST(report.upgrade->changes.back().driver == "600.1.2");
}

BOOST_AUTO_TEST_CASE(a_job_of_format_1_6_keeps_the_reference_at_its_end) {
  const Report report = analyze(std::filesystem::path(SIMULATED_RESULTS) / "simulated-1.6/job");
  BOOST_TEST_REQUIRE(report.warnings.size() == 1U);
  BOOST_TEST(report.warnings.front().starts_with("The program was stopped"));
  check_expectations({"job", {}, {{"cupti-serial", {FindingKind::serialization}, {}}}}, report);
  BOOST_TEST(report.experiment.value().starts == 2);
}

BOOST_AUTO_TEST_CASE(one_of_format_1_5_keeps_its_exits_and_its_figures) {
  const Report report = open_whole("simulated-1.5/workers");
  check_expectations({"workers",
                      {},
                      {{"FAIL=1", {FindingKind::crash}, {}},
                       {"launch-blocking",
                        {FindingKind::serialization},
                        {FindingKind::crash, FindingKind::memory_growth}}}},
                     report);
  const auto slowdown = std::ranges::find_if(report.findings, [](const Finding& finding) {
    return finding.profiler == "launch-blocking" && finding.kind == FindingKind::slowdown;
  });
  BOOST_TEST(std::ranges::count(slowdown->evidence, "middle", &Evidence::metric) == 1);
}

}  // namespace
}  // namespace cuperturb::testing
