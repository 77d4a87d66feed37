// The two suites are also the fixtures of suite format 1.
#include <boost/test/unit_test.hpp>

#include "cuperturb/analyze.hpp"
#include "tests/scorecard/score.hpp"
#include "tests/scorecard/truth.hpp"

namespace cuperturb::testing {
namespace {

namespace fs = std::filesystem;

// The others are found in a whole trace, or by the supervisor.
constexpr std::size_t causes_with_a_workload = 10;

BOOST_AUTO_TEST_CASE(recorded_cells_agree_with_the_workloads_own_clocks) {
  Score score;
  score.add_suite(fs::path(RECORDINGS) / "quick");
  score.add_suite(fs::path(RECORDINGS) / "controls");
  BOOST_TEST(score.meets_targets(), score.text());
  BOOST_TEST(score.misses.faults.empty(), score.text());
  BOOST_TEST(score.cells == 85);
  BOOST_TEST(score.causes_unnamed.checks == causes_with_a_workload);
  BOOST_TEST(score.causes_left.checks == causes_with_a_workload);
}

BOOST_AUTO_TEST_CASE(a_fixed_workload_has_no_cause_at_all) {
  const Report report = analyze(fs::path(RECORDINGS) / "controls");
  BOOST_TEST(!report.causes.empty());
  for (const Cause& cause : report.causes) {
    BOOST_TEST(!cause.workload.ends_with("--fix"), cause.workload << ": " << name_of(cause.kind));
  }
}

BOOST_AUTO_TEST_CASE(a_cause_costs_about_what_its_fix_saves) {
  const Report report = analyze(fs::path(RECORDINGS) / "controls");
  std::map<std::string, Figures> printed;
  const SuiteSummary suite = report.suite.value_or(SuiteSummary{});
  for (const WorkloadSummary& workload : suite.workloads) {
    printed[workload.name] = printed_figures(workload.path, workload.name, std::nullopt);
  }
  std::size_t checked = 0;
  for (const Cause& cause : report.causes) {
    if (cause.workload == name_of(cause.kind)) {
      const Figures& unfixed = printed.at(cause.workload);
      const double saved_ms =
          unfixed.at("burst.repeats") *
          (unfixed.at("burst.span") - printed.at(cause.workload + " --fix").at("burst.span"));
      BOOST_TEST_INFO(cause.workload);
      BOOST_CHECK_CLOSE(cause.cost_ns / 1e6, saved_ms, 30);
      ++checked;
    }
  }
  BOOST_TEST(checked == causes_with_a_workload);
}

BOOST_AUTO_TEST_CASE(the_score_can_fail) {
  const Figures baseline{
      {"burst.span", 2},      {"burst.repeats", 1},         {"burst.kernel_time", 8},
      {"burst.busy_time", 2}, {"burst.kernels_at_once", 4}, {"allowed_cpus", 16}};
  Figures in_turn = baseline;
  in_turn["burst.span"] = in_turn["burst.busy_time"] = 8;
  BOOST_TEST(truth_from(baseline, in_turn).is_present.at(FindingKind::serialization));
  BOOST_TEST(!truth_from(baseline, in_turn).is_innocent());
  BOOST_TEST(truth_from(baseline, baseline).is_innocent());

  Score score;
  score.cells = score.innocent_cells = 100;
  BOOST_TEST(score.meets_targets());
  score.false_blame.add(true, "made up");
  BOOST_TEST(!score.meets_targets());
}

}  // namespace
}  // namespace cuperturb::testing
