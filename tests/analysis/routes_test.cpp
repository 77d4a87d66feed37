// The same runs are judged as an experiment, as two traces and as an upgrade. The noise models
// differ, so one route may be less sure than another. None may contradict another.
#include <boost/test/unit_test.hpp>

#include "analysis/report/report.hpp"
#include "analysis/study/traces/traces.hpp"
#include "analysis/study/upgrade/upgrade.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
namespace {

Report by_traces(const Script& program, const Conditions& after) {
  const auto profile = [&program](const Conditions& conditions, std::uint64_t seed) {
    return profile_of({run_script(program, traced(conditions), seed).traces, {}}, "trace");
  };
  return report_of(study_traces(profile({}, 1), profile(after, 2), {}));
}

SmallResult result_of(const Script& program, const Conditions& conditions) {
  const ScriptedExperiment visit{.program = program, .baseline = conditions};
  return {.workloads = {{.name = "app", .series = series_of(visit.plan(), visit.samples())}}};
}

/// What an upgrade says of the program's time.
Change by_upgrade(const Script& program, const Conditions& after) {
  const std::array before{result_of(program, {})};
  for (const JudgedChange& change : study_results(before, result_of(program, after)).changes) {
    if (change.subject == program_time_metric) {
      return static_cast<const Change&>(change);
    }
  }
  throw std::logic_error("the program's time was not compared");
}

bool clears(Status status) {
  return status == Status::ruled_out || status == Status::not_applicable;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(routes)

BOOST_AUTO_TEST_CASE(never_contradict_each_other) {
  const std::vector<std::pair<const char*, Script>> programs{
      {"concurrent kernels", concurrent_kernels()},
      {"short kernels", short_kernels()},
      {"deep queue", deep_queue()},
      {"copy overlap", copy_overlap()},
      {"training", training_loop()}};
  const std::vector<std::pair<const char*, Conditions>> effects{
      {"nothing", {}},
      {"slow launches", {.launch_cost = 60 * microsecond}},
      {"slow kernels", {.kernel_stretch = 2}},
      {"a slow host", {.host_stretch = 3}},
      {"kernels in turn", {.kernels_take_turns = true}},
      {"copies in turn", {.copies_take_turns_with_kernels = true}},
      {"blocking", {.launches_block = true}}};
  int agreed_findings = 0;
  int agreed_regressions = 0;
  for (const auto& [name, program] : programs) {
    for (const auto& [effect, conditions] : effects) {
      const Report experiment =
          ScriptedExperiment{program, traced(conditions), {}, {}, traced()}.report();
      const Report traces = by_traces(program, conditions);
      for (const FindingKind kind : all_finding_kinds()) {
        const Finding& one = finding_of(experiment, kind);
        const Finding& other = finding_of(traces, kind);
        BOOST_TEST(!((one.status == Status::found && clears(other.status)) ||
                     (other.status == Status::found && clears(one.status))),
                   name << " with " << effect << ": " << one.summary << " But: " << other.summary);
        agreed_findings += one.status == Status::found && other.status == Status::found ? 1 : 0;
      }
      // An upgrade's "no worse" means within its allowance for drift, and says how large that is.
      const Change upgrade = by_upgrade(program, conditions);
      const Finding& slowdown = finding_of(experiment, FindingKind::slowdown);
      const bool is_beyond_drift =
          slowdown.evidence.front().ratio > 1.1 * (1 + upgrade.allowance.value());
      BOOST_TEST_CONTEXT(name << " with " << effect) {
        BOOST_TEST((!upgrade.is_harmful() || slowdown.status == Status::found));
        BOOST_TEST((!is_beyond_drift || upgrade.is_harmful()));
      }
      agreed_regressions += upgrade.is_harmful() ? 1 : 0;
    }
  }
  BOOST_TEST(agreed_findings >= 25);
  BOOST_TEST(agreed_regressions >= 10);
}

BOOST_AUTO_TEST_CASE(warm_up_does_not_hide_slower_steps_from_an_upgrade) {
  const auto result = [](Nanoseconds on_host) {
    return result_of(training_loop([on_host](int step) { return step < 2 ? 5 * second : on_host; }),
                     {});
  };
  const std::array before{result(2 * millisecond)};
  const JudgedChange gravest = study_results(before, result(6 * millisecond)).changes.at(0);
  BOOST_TEST((gravest.subject == "step" && gravest.is_harmful()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
