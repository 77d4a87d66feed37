// hang, crash, slowdown and speedup: what any program can show.
#include <csignal>

#include "analysis/report/report.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(program_findings)

using enum FindingKind;

Report when_profiled_program_is(const Script& script) {
  return ScriptedExperiment{.program = concurrent_kernels(), .profiled_program = script}.report();
}

Report with_first_profiled_run_ending(Ending ending) {
  const ScriptedExperiment experiment{host_only()};
  std::vector<Sample> runs = experiment.samples();
  Sample& profiled = runs.at(1);
  profiled.ending = ending;
  profiled.process_ns = 10 * second;
  return report_of(study_experiment(experiment.plan(), runs));
}

Report with_metric(const Metric& metric, std::optional<double> profiled) {
  const ScriptedExperiment experiment{host_only()};
  Experiment plan = experiment.plan();
  plan.parameters.metrics = {metric};
  std::vector<Sample> runs = experiment.samples();
  for (Sample& run : runs) {
    run.metrics = {run.arm.profiler ? profiled : 100.0 + run.round};
  }
  return report_of(study_experiment(plan, runs));
}

BOOST_AUTO_TEST_CASE(a_program_without_gpu_work_is_cleared_of_the_rest) {
  const Report report = ScriptedExperiment{host_only()}.report();
  for (const FindingKind kind : {hang, crash, affinity, slowdown, speedup}) {
    BOOST_TEST(is_ruled_out(report, kind));
  }
  for (const FindingKind kind :
       {serialization, overlap_loss, blocking_launch, starvation, launch_overhead}) {
    BOOST_TEST(is_not_applicable(report, kind));
  }
}

BOOST_AUTO_TEST_CASE(a_hang_names_the_call_and_the_kernel) {
  const Report report = when_profiled_program_is([](ScriptedProcess& process) {
    process.launch(1, {"meet"});
    process.hang();
  });
  BOOST_TEST(is_found(report, hang));
  BOOST_TEST(contains(finding_of(report, hang).summary, "cuCtxSynchronize, after launching meet"));
  for (const FindingKind kind : {crash, serialization, affinity, slowdown}) {
    BOOST_TEST(is_inconclusive(report, kind));
  }
}

BOOST_AUTO_TEST_CASE(a_run_that_still_submits_at_the_timeout_is_not_hung) {
  const Script slow = [](ScriptedProcess& process) {
    in_steps(launches(1, second, 1), 9)(process);
    process.hang();
  };
  BOOST_TEST(is_inconclusive(when_profiled_program_is(slow), hang));
}

BOOST_AUTO_TEST_CASE(a_tight_timeout_proves_no_hang) {
  const Script killed_early = [](ScriptedProcess& process) { process.hang(20 * millisecond); };
  BOOST_TEST(is_inconclusive(when_profiled_program_is(killed_early), hang));
}

BOOST_AUTO_TEST_CASE(a_crash_names_its_signal) {
  const Report report =
      when_profiled_program_is([](ScriptedProcess& process) { process.crash(SIGSEGV); });
  BOOST_TEST(is_found(report, crash));
  BOOST_TEST(contains(finding_of(report, crash).summary, "signal 11"));
  BOOST_TEST(is_inconclusive(report, speedup));
}

BOOST_AUTO_TEST_CASE(one_failure_in_five_may_be_chance) {
  BOOST_TEST(is_inconclusive(with_first_profiled_run_ending(Ending::signalled), crash));
  BOOST_TEST(is_inconclusive(with_first_profiled_run_ending(Ending::timed_out), hang));
}

BOOST_AUTO_TEST_CASE(an_interrupted_run_is_no_crash) {
  BOOST_TEST(is_ruled_out(with_first_profiled_run_ending(Ending::interrupted), crash));
}

BOOST_AUTO_TEST_CASE(a_program_that_crashes_by_itself_blames_no_profiler) {
  const Report report =
      ScriptedExperiment{[](ScriptedProcess& process) { process.crash(SIGABRT); }}.report();
  BOOST_TEST(is_inconclusive(report, crash));
  BOOST_TEST(is_inconclusive(report, hang));
}

BOOST_AUTO_TEST_CASE(a_change_of_speed_is_found_in_its_own_direction) {
  const Report slower = ScriptedExperiment{host_only(), {.host_stretch = 1.1}}.report();
  BOOST_TEST(is_found(slower, slowdown));
  BOOST_TEST(is_ruled_out(slower, speedup));
  BOOST_CHECK_CLOSE(finding_of(slower, slowdown).program_cost.value_or(0), 0.1, 10);
  const Report faster = ScriptedExperiment{host_only(), {.host_stretch = 0.9}}.report();
  BOOST_TEST(is_found(faster, speedup));
  BOOST_TEST(is_ruled_out(faster, slowdown));
}

BOOST_AUTO_TEST_CASE(a_profilers_start_up_and_report_writing_are_not_the_programs_time) {
  const Report report = when_profiled_program_is([](ScriptedProcess& process) {
    process.call(CallKind::initialize, "cuInit", second);
    concurrent_kernels()(process);
    process.compute(second);
  });
  BOOST_TEST(is_ruled_out(report, slowdown));
}

BOOST_AUTO_TEST_CASE(a_program_that_ends_by_freeing_memory_is_timed_to_that_wait) {
  const auto program = [](int streams) -> Script {
    return [streams](ScriptedProcess& process) {
      launches(4, 2 * millisecond, streams)(process);
      process.free_memory();
    };
  };
  BOOST_TEST(
      is_not_found(ScriptedExperiment{program(1), {.launches_block = true}}.report(), slowdown));
  const Report serialized = ScriptedExperiment{program(4), {.kernels_take_turns = true}}.report();
  BOOST_TEST(is_found(serialized, serialization));
  BOOST_TEST(is_found(serialized, slowdown));
}

BOOST_AUTO_TEST_CASE(a_short_program_cannot_be_timed_from_outside) {
  const Report report = ScriptedExperiment{host_only(20 * millisecond), {}, lose_witness}.report();
  BOOST_TEST(is_inconclusive(report, slowdown));
  BOOST_TEST(is_inconclusive(report, speedup));
  BOOST_TEST(
      is_found(ScriptedExperiment{host_only(second), {.host_stretch = 1.1}, lose_witness}.report(),
               slowdown));
}

BOOST_AUTO_TEST_CASE(a_printed_metric_counts_in_its_own_direction) {
  BOOST_TEST(is_found(with_metric({"step", "(.*)"}, 150), slowdown));
  BOOST_TEST(is_found(with_metric({"rate", "(.*)", true}, 150), speedup));
  BOOST_TEST(is_found(with_metric({"rate", "(.*)", true}, 50), slowdown));
  BOOST_TEST(is_inconclusive(with_metric({"step", "(.*)"}, std::nullopt), slowdown));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
