// blocking-launch, starvation and launch-overhead.
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(launch_findings)

using enum FindingKind;

const Conditions blocking{.launches_block = true};
const Conditions dear_launches{.launch_cost = 9 * microsecond};

BOOST_AUTO_TEST_CASE(blocked_launches_serialize_and_are_not_launch_cost) {
  const Report report = ScriptedExperiment{concurrent_kernels(), blocking}.report();
  BOOST_TEST(is_found(report, blocking_launch));
  BOOST_TEST(is_found(report, serialization));
  BOOST_TEST(is_not_applicable(report, launch_overhead));
  BOOST_TEST(is_not_applicable(report, starvation));
}

BOOST_AUTO_TEST_CASE(long_kernels_show_blocking_without_a_canary) {
  BOOST_TEST(is_found(ScriptedExperiment{concurrent_kernels(), blocking, lose_canaries}.report(),
                      blocking_launch));
}

BOOST_AUTO_TEST_CASE(short_kernels_show_blocking_only_with_a_canary) {
  BOOST_TEST(is_found(ScriptedExperiment{short_kernels(), blocking}.report(), blocking_launch));
  BOOST_TEST(is_inconclusive(ScriptedExperiment{short_kernels(), blocking, lose_canaries}.report(),
                             blocking_launch));
}

BOOST_AUTO_TEST_CASE(blocked_copies_are_named_as_such) {
  const Report report = ScriptedExperiment{copy_overlap(), traced({.copies_block = true})}.report();
  BOOST_TEST(is_found(report, blocking_launch));
  BOOST_TEST(finding_of(report, blocking_launch).summary.starts_with("Asynchronous copies"));
}

BOOST_AUTO_TEST_CASE(a_launch_that_outlasts_a_tiny_kernel_is_slow_and_not_blocked) {
  const Script tiny_kernels = in_steps(launches(100, 2 * microsecond, 1));
  const Report report = ScriptedExperiment{tiny_kernels, dear_launches}.report();
  BOOST_TEST(is_ruled_out(report, blocking_launch));
  BOOST_TEST(is_found(report, launch_overhead));
}

BOOST_AUTO_TEST_CASE(a_pageable_copy_blocks_in_both_arms) {
  const Script program = in_steps([](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= 4; ++stream) {
      process.launch(stream);
      process.copy_async(stream, {.pageable = true});
    }
  });
  const Report report = ScriptedExperiment{program, traced()}.report();
  BOOST_TEST(is_ruled_out(report, blocking_launch));
  BOOST_TEST(finds_nothing(report));
}

BOOST_AUTO_TEST_CASE(a_pageable_copy_that_waits_for_slower_kernels_is_not_newly_blocked) {
  const Script program = in_steps([](ScriptedProcess& process) {
    launches(4, 2 * millisecond, 4)(process);
    process.copy_async(default_stream, {.pageable = true});
  });
  const Report report = ScriptedExperiment{program, traced({.kernels_take_turns = true})}.report();
  BOOST_TEST(is_found(report, serialization));
  BOOST_TEST(is_ruled_out(report, blocking_launch));
}

BOOST_AUTO_TEST_CASE(a_wait_hidden_in_another_call_is_not_launch_cost) {
  const Script program = in_steps([](ScriptedProcess& process) {
    launches(4, 2 * millisecond, 4)(process);
    process.free_memory();
    launches(4, 2 * millisecond, 4)(process);
    process.free_memory();
    process.launch(1, {"reduce", 10 * microsecond});
  });
  const Report report = ScriptedExperiment{program, traced({.kernels_take_turns = true})}.report();
  BOOST_TEST(is_found(report, serialization));
  BOOST_TEST(is_ruled_out(report, launch_overhead));
  BOOST_TEST(is_ruled_out(report, starvation));
}

BOOST_AUTO_TEST_CASE(blocking_during_part_of_the_run_is_not_ruled_out) {
  // As under a profiler that is told to skip the first launches.
  const auto program = [](Nanoseconds late_calls_last) -> Script {
    return [=](ScriptedProcess& process) {
      for (int step = 0; step < 10; ++step) {
        process.launch(1);
        process.lengthen_last_call(step < 4 ? 0 : late_calls_last);
        process.wait_for_all();
      }
    };
  };
  const Report report =
      ScriptedExperiment{.program = program(0), .profiled_program = program(3 * millisecond)}
          .report();
  BOOST_TEST(is_inconclusive(report, blocking_launch));
}

BOOST_AUTO_TEST_CASE(a_full_launch_queue_blocks_in_both_arms) {
  const Report report = ScriptedExperiment{deep_queue(), traced()}.report();
  BOOST_TEST(is_ruled_out(report, blocking_launch));
  BOOST_TEST(is_ruled_out(report, starvation));
  BOOST_TEST(is_ruled_out(report, launch_overhead));
  BOOST_TEST(finds_nothing(report));
}

BOOST_AUTO_TEST_CASE(a_gpu_whose_queue_stays_full_is_not_starved) {
  const Conditions slower_kernels{.kernel_stretch = 1.2};
  const Report report =
      ScriptedExperiment{deep_queue(10 * microsecond), traced(slower_kernels)}.report();
  BOOST_TEST(is_found(report, slowdown));
  BOOST_TEST(is_ruled_out(report, starvation));
}

BOOST_AUTO_TEST_CASE(a_gpu_that_the_host_only_just_outruns_is_not_starved) {
  const Script program = in_steps(launches(12000, 20 * microsecond, 4), 1);
  BOOST_TEST(is_ruled_out(ScriptedExperiment{program, traced({.kernel_stretch = 1.35})}.report(),
                          starvation));
}

BOOST_AUTO_TEST_CASE(a_queue_that_was_full_can_run_dry) {
  const Report report = ScriptedExperiment{deep_queue(6 * microsecond), dear_launches}.report();
  BOOST_TEST(is_found(report, starvation));
}

BOOST_AUTO_TEST_CASE(dear_launches_behind_a_backlog_cost_the_program_nothing) {
  const Script program = in_steps(launches(200, 20 * microsecond, 1));
  const Report report = ScriptedExperiment{program, dear_launches}.report();
  BOOST_TEST_REQUIRE(is_found(report, launch_overhead));
  const Finding& finding = finding_of(report, launch_overhead);
  BOOST_CHECK_CLOSE(finding.evidence.at(0).baseline.value_or(0), 4000.0, 1);
  BOOST_CHECK_CLOSE(finding.evidence.at(0).profiled.value_or(0), 9000.0, 1);
  BOOST_TEST(finding.program_cost.value_or(1) < 0.01);
  BOOST_TEST(is_ruled_out(report, starvation));
  BOOST_TEST(is_ruled_out(report, slowdown));
}

BOOST_AUTO_TEST_CASE(a_gpu_that_idles_anyway_cannot_be_starved) {
  const Script program = in_steps(launches(100, 1 * microsecond, 1));
  BOOST_TEST(is_not_applicable(ScriptedExperiment{program, dear_launches}.report(), starvation));
}

BOOST_AUTO_TEST_CASE(starvation_needs_a_reference_of_the_starved_bursts) {
  const Script program = [](ScriptedProcess& process) {
    in_steps([](ScriptedProcess& same) { same.launch(1, {"prepare", millisecond}); }, 2)(process);
    short_kernels()(process);
  };
  BOOST_TEST(is_found(ScriptedExperiment{program, dear_launches}.report(), starvation));
  BOOST_TEST(is_inconclusive(ScriptedExperiment{program, dear_launches, lose_reference}.report(),
                             starvation));
  BOOST_TEST(is_inconclusive(
      ScriptedExperiment{program, dear_launches, cut_reference_after(2)}.report(), starvation));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
