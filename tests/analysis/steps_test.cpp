// Verdicts that rest on steps.
#include "analysis/measure/steps.hpp"

#include <boost/test/unit_test.hpp>

#include "analysis/report/phrases.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
namespace {

Report one_pair(const Script& plain, const Script& profiled, const Conditions& conditions = {}) {
  return ScriptedExperiment{plain, conditions, {}, profiled, {}, 1}.report();
}

std::optional<StepSummary> step_in(const Report& report) {
  return report.experiment.value().profilers.at(0).step;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(steps)

BOOST_AUTO_TEST_CASE(a_large_effect_is_found_from_one_pair) {
  const Report report =
      one_pair(training_loop(1200 * microsecond), training_loop(2400 * microsecond));
  BOOST_TEST(is_found(report, FindingKind::slowdown));
  BOOST_TEST(is_found(report, FindingKind::starvation));
  BOOST_TEST(is_ruled_out(report, FindingKind::speedup));
  // The last kernel and the launches come on top of the host's time.
  const StepSummary step = step_in(report).value();
  BOOST_CHECK_CLOSE(step.baseline_ns, 1.42e6, 2);
  BOOST_CHECK_CLOSE(step.profiled_ns, 2.62e6, 2);
  BOOST_CHECK_CLOSE(step.baseline_gpu_busy.value(), 1 / 1.42, 2);
  BOOST_CHECK_CLOSE(step.profiled_gpu_busy.value(), 1 / 2.62, 2);
  BOOST_TEST(name_of(step.steadiness) == "probed");
}

BOOST_AUTO_TEST_CASE(but_not_if_the_host_was_slower_too) {
  const Script on_a_slow_host = [](ScriptedProcess& process) {
    for (int step = 0; step < 60; ++step) {
      training_step(process, 3400 * microsecond, 7 * microsecond);
    }
  };
  const Report report = one_pair(training_loop(), on_a_slow_host);
  BOOST_TEST(finds_nothing(report));
  BOOST_TEST(contains(finding_of(report, FindingKind::slowdown).summary, "machine's own speed"));
}

BOOST_AUTO_TEST_CASE(warm_up_is_in_no_verdict) {
  const auto compiling_for = [](Nanoseconds time) {
    return training_loop([time](int step) { return step < 3 ? time : 2 * millisecond; });
  };
  const Report report =
      ScriptedExperiment{compiling_for(1 * second), {}, {}, compiling_for(4 * second)}.report();
  BOOST_TEST(finds_nothing(report));
  BOOST_TEST(is_ruled_out(report, FindingKind::slowdown));
  // Nor is the last step, which lacks the time before the next one's first launch.
  BOOST_TEST(step_in(report).value().count == 56);
}

BOOST_AUTO_TEST_CASE(a_window_that_nobody_announced_is_not_averaged_away) {
  const auto on_host = [](int step) {
    return (step < 100 ? 2000 : step < 110 ? 5000 : 2900) * microsecond;
  };
  const Report report = one_pair(training_loop([](int) { return 2 * millisecond; }, 200),
                                 training_loop(on_host, 200));
  const StepSummary step = step_in(report).value();
  BOOST_TEST((step.is_window_inferred && step.window_from == 100 && step.count == 10));
  BOOST_CHECK_CLOSE(step.ratio, 5.22 / 2.22, 2);
  BOOST_CHECK_CLOSE(step.before.value().ratio.value(), 1, 2);
  BOOST_TEST(is_found(report, FindingKind::slowdown));
  BOOST_TEST(is_found(report, FindingKind::residual));
}

BOOST_AUTO_TEST_CASE(a_short_window_that_repeats_leaves_no_residual) {
  const auto on_schedule = [](int step) { return (step % 20 >= 17 ? 7 : 2) * millisecond; };
  const Report report = one_pair(training_loop(), training_loop(on_schedule));
  const StepSummary step = step_in(report).value();
  BOOST_TEST((step.window_from == 17 && step.count == 3));
  BOOST_TEST(is_found(report, FindingKind::slowdown));
  BOOST_TEST(is_not_found(report, FindingKind::residual));
  BOOST_CHECK_CLOSE(step.after.value().ratio.value(), 1, 5);
}

BOOST_AUTO_TEST_CASE(a_profiler_that_is_slow_throughout_has_no_window) {
  const Report report = one_pair(
      training_loop(), training_loop([](int step) { return (step < 30 ? 6 : 4) * millisecond; }));
  BOOST_TEST(!step_in(report).value().is_window_inferred);
  BOOST_TEST(is_found(report, FindingKind::slowdown));
  BOOST_TEST(is_not_applicable(report, FindingKind::residual));
}

BOOST_AUTO_TEST_CASE(nor_has_one_whose_trace_shows_every_step) {
  const auto on_host = [](int step) { return (step >= 20 && step < 30 ? 6 : 2) * millisecond; };
  const auto infers_a_window = [&](const Conditions& conditions) {
    return step_in(one_pair(training_loop(), training_loop(on_host), conditions))
        .value()
        .is_window_inferred;
  };
  BOOST_TEST(infers_a_window({}));
  BOOST_TEST(!infers_a_window(traced({})));
}

BOOST_AUTO_TEST_CASE(the_last_step_does_not_count_without_the_hosts_part_of_it) {
  const Script computes_after_its_wait = [](ScriptedProcess& process) {
    for (int step = 0; step < 10; ++step) {
      training_step(process, 0);
      process.compute(300 * millisecond);
    }
  };
  BOOST_CHECK_CLOSE(step_in(one_pair(computes_after_its_wait, {})).value().baseline_ns, 301e6, 1);
}

BOOST_AUTO_TEST_CASE(a_tracers_own_microsecond_is_no_longer_kernel) {
  const auto kernel_time_for = [](Nanoseconds each) {
    const Conditions serial_mode{.launch_cost = 9 * microsecond, .kernel_stretch = 1.7};
    const ScriptedExperiment experiment{in_steps(launches(200, each, 1), 10), traced(serial_mode)};
    return finding_of(experiment.report(), FindingKind::kernel_time).status;
  };
  BOOST_TEST(name_of(kernel_time_for(2 * microsecond)) == "ruled-out");
  BOOST_TEST(name_of(kernel_time_for(20 * microsecond)) == "found");
}

BOOST_AUTO_TEST_CASE(a_program_without_a_loop_has_none) {
  const Script once = [](ScriptedProcess& process) { training_step(process, millisecond); };
  BOOST_TEST(!step_in(one_pair(once, {})).has_value());
}

BOOST_AUTO_TEST_CASE(a_host_that_runs_far_ahead_does_not_time_its_launches_as_steps) {
  const Script fills_the_queue = [](ScriptedProcess& process) {
    for (int turn = 0; turn < 200; ++turn) {
      process.launch(1, {"stencil", millisecond});
      process.launch(1, {"swap", millisecond});
    }
    process.copy_and_wait();
  };
  const Report report =
      ScriptedExperiment{fills_the_queue, {.launch_cost = 12 * microsecond}}.report();
  BOOST_TEST(!step_in(report).has_value());
  BOOST_TEST(is_ruled_out(report, FindingKind::slowdown));
}

BOOST_AUTO_TEST_CASE(stretches_follow_changes_of_level_and_no_single_step) {
  std::vector<double> times(100, 10e6);
  times[20] = 500e6;
  BOOST_TEST(find_stretches(times).size() == 1);
  std::fill(times.begin() + 50, times.begin() + 60, 20e6);
  const std::vector<StepRange> stretches = find_stretches(times);
  BOOST_TEST_REQUIRE(stretches.size() == 3);
  BOOST_TEST((stretches[1].from == 50 && stretches[1].to == 60 && stretches[2].to == 100));
}

BOOST_AUTO_TEST_CASE(overlap_counts_however_long_the_set_up_is) {
  const Script copies_both_ways = [](ScriptedProcess& process) {
    process.copy_and_wait();
    process.compute(5 * second);
    in_steps([](ScriptedProcess& same) {
      same.copy_async(1, {.duration = 2 * millisecond, .direction = CopyDirection::to_device});
      same.copy_async(2, {.duration = 2 * millisecond});
    })(process);
  };
  BOOST_TEST(is_found(ScriptedExperiment{copies_both_ways, {.copies_block = true}}.report(),
                      FindingKind::overlap_loss));
  BOOST_TEST(
      is_ruled_out(ScriptedExperiment{copies_both_ways}.report(), FindingKind::overlap_loss));
}

BOOST_AUTO_TEST_CASE(every_reason_has_its_english) {
  for (int reason = 0; reason < static_cast<int>(Reason::past_the_last); ++reason) {
    BOOST_CHECK_NO_THROW(phrase_for(static_cast<Reason>(reason)));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
