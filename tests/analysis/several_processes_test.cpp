// Scripts that run several GPU programs, one after another or at once.
#include <boost/test/unit_test.hpp>
#include <cmath>

#include "analysis/measure/gpu_work.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
namespace {

constexpr Nanoseconds usual = 2 * millisecond;
constexpr Nanoseconds slow = 6 * millisecond;
constexpr const char* first_call_of_second = "cuInit";

Script steps_of(Nanoseconds on_host, int count) {
  return training_loop([on_host](int) { return on_host; }, count);
}

Script one_kernel(Nanoseconds duration) {
  return in_steps(launches(1, duration, 1), 1);
}

Script in_turn(const Script& first, const Script& then, Nanoseconds to_start = 50 * millisecond) {
  return [=](ScriptedProcess& process) {
    first(process);
    process.compute(to_start);
    process.call(CallKind::other, first_call_of_second, microsecond);
    then(process);
  };
}

void split_into_two_processes(const Arm& arm, Run& run) {
  lose_reference(arm, run);
  ProcessTrace& first = witness_trace(run);
  ProcessTrace child = first;
  const auto cut =
      std::ranges::find_if(first.timeline.calls,
                           [&first](const HostCall& call) {
                             return first.timeline.names[call.api] == first_call_of_second;
                           }) -
      first.timeline.calls.begin();
  first.timeline.calls.resize(cut);
  child.timeline.calls.erase(child.timeline.calls.begin(), child.timeline.calls.begin() + cut);
  child.parent_pid = child.pid++;
  child.opened = child.timeline.calls.front().begin;
  run.traces.push_back(std::move(child));
}

Report judged(const Script& plain, const Script& profiled) {
  return ScriptedExperiment{plain, {}, split_into_two_processes, profiled}.report();
}

Report stopped_after(Nanoseconds time, const Script& plain, const Script& profiled) {
  const auto stop = [time](const Arm& arm, Run& run) {
    const Nanoseconds began = witness_trace(run).opened;
    run.supervision.ending = Ending::stopped;
    run.supervision.measured = Window{began, began + time};
    split_into_two_processes(arm, run);
  };
  return ScriptedExperiment{plain, {}, stop, profiled}.report();
}

/// The second process is moved back to where the first begins, and a little further if `is_early`.
void start_both_at_once(const Arm& arm, Run& run, bool is_early) {
  split_into_two_processes(arm, run);
  ProcessTrace& child = run.traces.back();
  const Nanoseconds shift = child.opened - run.traces.front().timeline.calls.front().begin +
                            (is_early ? microsecond : -microsecond);
  for (HostCall& call : child.timeline.calls) {
    call.begin -= shift;
    call.end -= shift;
  }
  child.opened -= shift;
}

Report judged_at_once(const Script& plain, const Script& profiled) {
  const auto race = [](const Arm& arm, Run& run) {
    start_both_at_once(arm, run, arm.profiler.has_value());
  };
  return ScriptedExperiment{plain, {}, race, profiled}.report();
}

/// Both processes then make the same number of calls.
Script twins(const Script& one, const Script& other) {
  return in_turn(
      [one](ScriptedProcess& process) {
        process.call(CallKind::other, "cuCtxGetCurrent", microsecond);
        one(process);
      },
      other);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(processes_in_turn)

BOOST_AUTO_TEST_CASE(an_earlier_process_is_no_warm_up_for_a_busier_one) {
  const Script busier = steps_of(usual, 200);
  BOOST_TEST(
      is_found(judged(in_turn(steps_of(usual, 100), busier), in_turn(steps_of(slow, 100), busier)),
               FindingKind::slowdown));
  BOOST_TEST(
      is_found(judged(in_turn(one_kernel(second), busier), in_turn(one_kernel(2 * second), busier)),
               FindingKind::slowdown));
}

BOOST_AUTO_TEST_CASE(but_the_start_of_a_later_one_is) {
  const Script loop = steps_of(usual, 100);
  const Report report = judged(in_turn(loop, loop, second), in_turn(loop, loop, 3 * second));
  BOOST_TEST(finds_nothing(report));
  BOOST_TEST(is_ruled_out(report, FindingKind::slowdown));
  const std::vector<Evidence>& phases = report.experiment.value().profilers.at(0).phases;
  BOOST_TEST_REQUIRE(phases.size() == 1);
  BOOST_CHECK_CLOSE(phases.front().profiled.value(), 3e9, 2);
}

BOOST_AUTO_TEST_CASE(a_stopped_process_is_compared_with_itself_though_another_was_busier) {
  const Script set_up = steps_of(usual, 200);
  const Report report = stopped_after(1400 * millisecond, in_turn(set_up, steps_of(usual, 600)),
                                      in_turn(set_up, steps_of(slow, 600)));
  BOOST_TEST(is_found(report, FindingKind::slowdown));
  BOOST_CHECK_CLOSE(report.experiment.value().profilers.at(0).step.value().ratio, 6.22 / 2.22, 2);
}

BOOST_AUTO_TEST_CASE(a_run_that_is_stopped_a_process_sooner_is_compared_as_far_as_it_came) {
  const Script set_up = steps_of(usual, 200);
  const Script work = steps_of(usual, 600);
  const Report report =
      stopped_after(second, in_turn(set_up, work), in_turn(set_up, work, 2 * second));
  BOOST_TEST(finds_nothing(report));
}

BOOST_AUTO_TEST_CASE(a_short_loop_gives_no_step_to_a_long_process_without_one) {
  const Script program = in_turn(one_kernel(5 * second), steps_of(usual, 60));
  BOOST_TEST(!judged(program, program).experiment.value().profilers.at(0).step.has_value());
}

BOOST_AUTO_TEST_CASE(a_loop_is_not_compared_with_that_of_another_process) {
  const Script longer_steps = steps_of(5 * usual, 100);
  const Report report = judged(in_turn(steps_of(usual, 100), longer_steps),
                               in_turn(one_kernel(222 * millisecond), longer_steps));
  for (const Evidence& each : finding_of(report, FindingKind::slowdown).evidence) {
    BOOST_TEST(each.metric != "step, loop 2");
  }
  BOOST_CHECK_CLOSE(report.experiment.value().profilers.at(0).step.value().ratio, 1, 2);
}

BOOST_AUTO_TEST_CASE(processes_that_stop_working_at_once_are_judged_as_a_whole) {
  const Script program = in_turn(steps_of(slow, 50), steps_of(usual, 200));
  const auto at_once_in_plain_runs = [](const Arm& arm, Run& run) {
    split_into_two_processes(arm, run);
    if (!arm.profiler) {
      witness_trace(run).timeline.calls.front().begin =
          run.traces.front().timeline.calls.front().begin;
    }
  };
  const Report report = ScriptedExperiment{program, {}, at_once_in_plain_runs}.report();
  BOOST_TEST(!report.experiment.value().profilers.at(0).step.has_value());
  BOOST_TEST(!is_found(report, FindingKind::slowdown));
}

BOOST_AUTO_TEST_CASE(a_batch_of_many_programs_has_no_step) {
  const auto loops_in = [](std::size_t stages) {
    WorkCollector collector;
    for (std::size_t stage = 0; stage < stages; ++stage) {
      collector.add_loops({Steps{.count = 100, .median_ns = usual}});
    }
    return std::move(collector).finish().loops.size();
  };
  BOOST_TEST(loops_in(4) == 4);
  BOOST_TEST(loops_in(5) == 0);
}

BOOST_AUTO_TEST_CASE(what_a_profiler_takes_to_start_in_a_later_process_is_no_growth) {
  const Script program = in_turn(steps_of(usual, 200), steps_of(usual, 100));
  const auto report_with_growth_at = [&program](double share_of_life) {
    const auto sample = [share_of_life](const Arm& arm, Run& run) {
      split_into_two_processes(arm, run);
      const ProcessTrace& child = witness_trace(run);
      const Window life{child.opened, child.timeline.calls.back().end};
      const auto later =
          life.begin + std::llround(share_of_life * static_cast<double>(life.length()));
      SampledProcess process{
          child.pid, child.parent_pid, life.begin, life.end, {{life.begin, child.arguments}}, {}};
      process.peak_memory = {{life.begin, 100U << 20U},
                             {later, (arm.profiler ? 700U : 100U) << 20U}};
      run.supervision.processes = {process};
    };
    return ScriptedExperiment{program, {}, sample}.report();
  };
  BOOST_TEST(is_ruled_out(report_with_growth_at(0.001), FindingKind::memory_growth));
  BOOST_TEST(is_found(report_with_growth_at(0.5), FindingKind::memory_growth));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(processes_at_once)

BOOST_AUTO_TEST_CASE(a_slowed_process_does_not_hide_behind_a_busier_and_longer_one) {
  const Script longer = steps_of(usual, 400);
  const Report report =
      judged_at_once(in_turn(longer, steps_of(usual, 100)), in_turn(longer, steps_of(slow, 100)));
  BOOST_TEST_REQUIRE(is_found(report, FindingKind::slowdown));
  BOOST_TEST(!is_ruled_out(report, FindingKind::launch_overhead));
  const std::vector<Evidence>& times = finding_of(report, FindingKind::slowdown).evidence;
  const auto other = std::ranges::find(times, "step, loop 2", &Evidence::metric);
  BOOST_TEST_REQUIRE((other != times.end()));
  BOOST_CHECK_CLOSE(other->ratio.value(), 6.22 / 2.22, 2);
  BOOST_CHECK_CLOSE(report.experiment.value().profilers.at(0).step.value().ratio, 1, 2);
}

BOOST_AUTO_TEST_CASE(nor_does_a_slowed_thread) {
  const auto two_threads = [](Nanoseconds on_host) -> Script {
    return [on_host](ScriptedProcess& process) {
      const std::uint32_t helper = process.start_thread("app");
      steps_of(usual, 400)(process);
      process.switch_to(helper);
      for (int step = 0; step < 150; ++step) {
        process.compute(on_host);
        process.launch(2, {"decode", 10 * microsecond});
      }
    };
  };
  const ScriptedExperiment experiment{
      two_threads(usual), {}, lose_reference, two_threads(2 * usual)};
  BOOST_TEST(is_found(experiment.report(), FindingKind::slowdown));
}

BOOST_AUTO_TEST_CASE(nor_does_a_process_that_does_other_work) {
  const Script longer = steps_of(usual, 400);
  BOOST_TEST(is_found(
      judged_at_once(in_turn(longer, steps_of(usual, 100)), in_turn(longer, steps_of(usual, 200))),
      FindingKind::work_change));
}

BOOST_AUTO_TEST_CASE(workers_of_different_speeds_may_start_in_any_order) {
  const Script program = twins(steps_of(usual, 100), steps_of(slow, 100));
  const Report report = judged_at_once(program, twins(steps_of(slow, 100), steps_of(usual, 100)));
  BOOST_TEST(finds_nothing(report));
  BOOST_TEST(is_ruled_out(report, FindingKind::slowdown));
}

BOOST_AUTO_TEST_CASE(and_either_of_them_may_be_the_busiest) {
  const auto polling = [](const Script& work) -> Script {
    return [work](ScriptedProcess& process) {
      process.call(CallKind::other, "cuCtxGetCurrent", microsecond);
      work(process);
    };
  };
  const Script quick = steps_of(usual, 100);
  const Script slower = steps_of(slow, 100);
  const Report report =
      judged_at_once(twins(polling(quick), slower), twins(quick, polling(slower)));
  BOOST_CHECK_CLOSE(report.experiment.value().profilers.at(0).step.value().ratio, 1, 2);
  BOOST_TEST(finds_nothing(report));
}

BOOST_AUTO_TEST_CASE(workers_that_slow_down_alike_have_one_step) {
  const Report report = judged_at_once(twins(steps_of(usual, 100), steps_of(usual, 100)),
                                       twins(steps_of(slow, 100), steps_of(slow, 100)));
  BOOST_TEST_REQUIRE(is_found(report, FindingKind::slowdown));
  BOOST_TEST(std::ranges::count(finding_of(report, FindingKind::slowdown).evidence, "step, loop 2",
                                &Evidence::metric) == 0);
}

BOOST_AUTO_TEST_CASE(a_window_may_open_in_any_process_and_its_pause_holds_up_no_other) {
  const auto with_window = [](Nanoseconds on_host, Nanoseconds to_close) {
    return in_turn(steps_of(usual, 600), [=](ScriptedProcess& process) {
      steps_of(usual, 20)(process);
      process.call(CallKind::profiler_start, "cuProfilerStart", microsecond);
      steps_of(on_host, 60)(process);
      process.call(CallKind::profiler_stop, "cuProfilerStop", to_close);
      steps_of(usual, 20)(process);
    });
  };
  const auto at_once = [](const Arm& arm, Run& run) { start_both_at_once(arm, run, false); };
  const Report report =
      ScriptedExperiment{.program = with_window(usual, microsecond),
                         .tamper = at_once,
                         .profiled_program = with_window(slow, 500 * millisecond),
                         .window = {.trigger = ProfilerWindow::Trigger::profiler_api}}
          .report();
  BOOST_TEST(is_found(report, FindingKind::slowdown));
  BOOST_TEST(is_ruled_out(report, FindingKind::speedup));
  BOOST_TEST(is_ruled_out(report, FindingKind::crash));
}

BOOST_AUTO_TEST_CASE(a_brief_helper_decides_nothing) {
  const Script longer = steps_of(usual, 1000);
  BOOST_TEST(is_ruled_out(
      judged_at_once(in_turn(longer, steps_of(usual, 20)), in_turn(longer, steps_of(slow, 20))),
      FindingKind::slowdown));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
