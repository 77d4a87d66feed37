// Profilers that collect for only a part of the run, and runs that are stopped early.
#include <csignal>

#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(windows)

using enum FindingKind;
using Trigger = ProfilerWindow::Trigger;

/// Each step is one short graph, whose launch takes `extra` longer.
Script replays(int count, Nanoseconds extra = 0) {
  return in_steps(
      [extra](ScriptedProcess& process) {
        process.compute(20 * microsecond);
        process.launch_graph(1, {{"node", 50 * microsecond}});
        process.lengthen_last_call(extra);
      },
      count);
}

/// Opening and closing each hold a profiled program up for `pause`.
Script around_a_window(const Script& during, const Script& after, Nanoseconds pause = 0) {
  return [=](ScriptedProcess& process) {
    replays(40)(process);
    process.call(CallKind::profiler_start, "cuProfilerStart", pause + microsecond);
    during(process);
    process.call(CallKind::profiler_stop, "cuProfilerStop", pause + microsecond);
    after(process);
  };
}

Report with_window(const Script& profiled, ProfilerWindow window = {Trigger::profiler_api}) {
  return ScriptedExperiment{.program = around_a_window(replays(20), replays(40)),
                            .profiled_program = profiled,
                            .window = std::move(window)}
      .report();
}

double phase_ratio(const Report& report, const std::string& name) {
  const ExperimentSummary experiment = report.experiment.value_or(ExperimentSummary{});
  for (const Evidence& phase : experiment.profilers.at(0).phases) {
    if (phase.metric == name) {
      return phase.ratio.value_or(0);
    }
  }
  return 0;
}

BOOST_AUTO_TEST_CASE(launches_that_stay_slow_are_a_residual) {
  const Report report = with_window(
      around_a_window(replays(20, 300 * microsecond), replays(40, 100 * microsecond), 1 * second));
  BOOST_TEST_REQUIRE(is_found(report, residual));
  BOOST_TEST(
      finding_of(report, residual).summary.find("a graph launch takes 104") != std::string::npos,
      finding_of(report, residual).summary);
  BOOST_TEST(finding_of(report, residual).advice.find("TEARDOWN_CUPTI=1") != std::string::npos);
  BOOST_CHECK_CLOSE(phase_ratio(report, "before the window"), 1, 2);
  BOOST_TEST(phase_ratio(report, "in the window") > 4);
}

BOOST_AUTO_TEST_CASE(a_slow_window_alone_is_no_residual) {
  const Report report =
      with_window(around_a_window(replays(20, 300 * microsecond), replays(40), 1 * second));
  BOOST_TEST(is_ruled_out(report, residual));
  BOOST_TEST(is_found(report, launch_overhead));
  BOOST_TEST(is_ruled_out(report, work_change));
}

BOOST_AUTO_TEST_CASE(opening_and_closing_are_not_the_programs_time) {
  BOOST_TEST(finds_nothing(with_window(around_a_window(replays(20), replays(40), 1 * second))));
}

BOOST_AUTO_TEST_CASE(a_pause_is_taken_off_only_where_it_lies_within_the_work) {
  const auto program = [](int before, int after, Nanoseconds pause) -> Script {
    return [=](ScriptedProcess& process) {
      replays(before)(process);
      process.call(CallKind::profiler_start, "cuProfilerStart", pause + microsecond);
      replays(200)(process);
      process.call(CallKind::profiler_stop, "cuProfilerStop", pause + microsecond);
      replays(after)(process);
    };
  };
  for (const bool ends_program : {false, true}) {
    for (const auto& [before, after] : {std::pair{0, 40}, {40, 0}}) {
      const Report report =
          ScriptedExperiment{
              .program = program(before, after, 0),
              .profiled_program = program(before, after, 10 * millisecond),
              .window = {.trigger = Trigger::profiler_api, .ends_program = ends_program}}
              .report();
      BOOST_TEST(is_ruled_out(report, slowdown));
      BOOST_TEST(is_ruled_out(report, speedup));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_window_that_may_open_again_has_no_aftermath) {
  const Script slow = around_a_window(replays(20), replays(40, 100 * microsecond));
  BOOST_TEST(is_not_applicable(
      with_window(slow, {.trigger = Trigger::profiler_api, .repeats = true}), residual));
  BOOST_TEST(is_not_applicable(with_window(slow, {}), residual));
}

BOOST_AUTO_TEST_CASE(a_window_that_never_opens_clears_nothing) {
  for (const ProfilerWindow& window :
       {ProfilerWindow{Trigger::seconds, 60}, ProfilerWindow{Trigger::announced},
        ProfilerWindow{.trigger = Trigger::range, .range = "absent"}}) {
    const Report report =
        ScriptedExperiment{.program = concurrent_kernels(), .window = window}.report();
    BOOST_TEST(is_inconclusive(report, serialization));
    BOOST_TEST(is_inconclusive(report, slowdown));
  }
}

BOOST_AUTO_TEST_CASE(a_window_that_opens_after_the_gpu_work_clears_nothing) {
  const Script program = [](ScriptedProcess& process) {
    replays(40)(process);
    process.compute(2 * second);
  };
  const Report report =
      ScriptedExperiment{.program = program, .window = {Trigger::seconds, 1}}.report();
  BOOST_TEST(is_inconclusive(report, slowdown));
  BOOST_TEST(is_inconclusive(report, crash));
}

BOOST_AUTO_TEST_CASE(a_few_failures_among_many_probes_do_not_add_up_to_serialization) {
  const auto probe_throughout = [](const Arm& arm, Run& run) {
    auto& probes = witness_trace(run).canary_probes;
    if (arm.profiler && !probes.empty()) {
      probes.resize(1000, probes.front());
      for (std::size_t index = 0; index < probes.size(); index += 50) {
        probes[index].outcome = format::CanaryOutcome::serialized;
      }
    }
  };
  const Report report = ScriptedExperiment{
      .program = concurrent_kernels(),
      .tamper = probe_throughout,
      .profiled_program = [](ScriptedProcess& process) {
        in_steps([](ScriptedProcess& stepping) {
          for (Stream stream = 1; stream <= 4; ++stream) {
            stepping.launch(stream);
          }
          stepping.compute(8 * millisecond);
        })(process);
      }}.report();
  BOOST_TEST(is_found(report, slowdown));
  BOOST_TEST(!is_found(report, serialization));
}

BOOST_AUTO_TEST_CASE(blocking_in_a_few_launches_is_not_thinned_out_by_the_rest) {
  const Script blocked = in_steps([](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= 4; ++stream) {
      process.launch(stream);
      process.lengthen_last_call(2 * millisecond + 20 * microsecond);
    }
  });
  const auto then_the_rest = [](const Script& first) {
    return [first](ScriptedProcess& process) {
      first(process);
      in_steps(launches(4, 2 * millisecond, 4), 500)(process);
    };
  };
  const Report report = ScriptedExperiment{
      .program = then_the_rest(concurrent_kernels()),
      .profiled_program = then_the_rest(blocked),
      .window = {Trigger::launches, 0,
                 20}}.report();
  BOOST_TEST(is_found(report, blocking_launch));
  BOOST_TEST(is_found(report, serialization));
  BOOST_TEST(is_ruled_out(report, residual));
}

BOOST_AUTO_TEST_CASE(the_canarys_launches_use_up_a_window_of_launches_too) {
  Run run = run_script(in_steps(launches(1, millisecond, 1), 30), {}, 0);
  std::vector<HostCall*> launched;
  for (HostCall& call : witness_trace(run).timeline.calls) {
    if (call.kind == CallKind::kernel_launch) {
      launched.push_back(&call);
    }
  }
  launched.at(3)->flags |= format::call_by_tool;
  const Sample sample = measure_run(run, scripted_command, {Trigger::launches, 0, 20});
  BOOST_TEST(sample.collection.value_or(Collection{}).during.end == launched.at(20)->begin);
}

BOOST_AUTO_TEST_CASE(blocking_is_found_in_a_window_that_holds_no_whole_burst) {
  const auto in_window = [](const Conditions& conditions) {
    return ScriptedExperiment{.program = in_steps(launches(200, 2 * millisecond, 1), 1),
                              .profiled = conditions,
                              .window = {Trigger::launches, 0, 20}}
        .report();
  };
  BOOST_TEST(is_found(in_window({.launches_block = true}), blocking_launch));
  BOOST_TEST(is_inconclusive(in_window({}), blocking_launch));
}

/// Steps of a millisecond, which take `extra` longer in a window that opens at 1.25 s and lasts a
/// second. Then the program is held up for two more, and killed.
Report with_delayed_window(Nanoseconds extra) {
  const auto steps = [](Nanoseconds total, Nanoseconds each) {
    return in_steps(launches(1, each, 1), static_cast<int>(total / each));
  };
  return ScriptedExperiment{
      .program = steps(4 * second, millisecond),
      .profiled_program =
          [=](ScriptedProcess& process) {
            steps(1250 * millisecond, millisecond)(process);
            steps(second, millisecond + extra)(process);
            process.compute(2 * second);
            steps(100 * millisecond, millisecond)(process);
            process.crash(SIGTERM);
          },
      .window = {.trigger = Trigger::seconds, .from = 1, .length = 1, .ends_program = true}}
      .report();
}

BOOST_AUTO_TEST_CASE(the_time_that_a_delayed_window_takes_to_open_belongs_to_neither_phase) {
  const Report report = with_delayed_window(3 * millisecond);
  BOOST_CHECK_CLOSE(phase_ratio(report, "before the window"), 1, 2);
  BOOST_CHECK_CLOSE(phase_ratio(report, "in the window"), 4, 5);
}

BOOST_AUTO_TEST_CASE(the_pause_before_a_profiler_ends_the_program_is_not_the_programs_time) {
  BOOST_TEST(is_ruled_out(with_delayed_window(0), slowdown));
  const Script held_up = around_a_window(replays(20), [](ScriptedProcess& process) {
    process.compute(3 * second);
    process.crash(SIGTERM);
  });
  BOOST_TEST(is_ruled_out(
      with_window(held_up, {.trigger = Trigger::profiler_api, .ends_program = true}), slowdown));
}

/// The range opens a window, and the profiler holds the program up at both its ends.
Report with_nvtx_window(Nanoseconds extra) {
  const auto program = [](Nanoseconds pause, Nanoseconds slower) -> Script {
    return [=](ScriptedProcess& process) {
      replays(40)(process);
      process.call(CallKind::other, "edge", pause + microsecond);
      replays(40, slower)(process);
      process.call(CallKind::other, "edge", pause + microsecond);
      replays(40)(process);
    };
  };
  const auto turn_edges_into_a_range = [](const Arm& /*arm*/, Run& run) {
    Timeline& timeline = witness_trace(run).timeline;
    std::vector<HostCall> edges;
    std::ranges::copy_if(timeline.calls, std::back_inserter(edges),
                         [&](const HostCall& call) { return timeline.names[call.api] == "edge"; });
    timeline.ranges = {
        {edges.at(0).begin, edges.at(1).end, scripted_pid, timeline.names.intern("middle")}};
  };
  return ScriptedExperiment{.program = program(0, 0),
                            .tamper = turn_edges_into_a_range,
                            .profiled_program = program(second, extra),
                            .window = {.trigger = Trigger::range, .range = "middle"}}
      .report();
}

BOOST_AUTO_TEST_CASE(the_pauses_at_the_ends_of_a_range_are_not_the_programs_time) {
  BOOST_TEST(finds_nothing(with_nvtx_window(0)));
  BOOST_TEST(is_ruled_out(with_nvtx_window(0), slowdown));
  BOOST_TEST(is_found(with_nvtx_window(300 * microsecond), slowdown));
}

BOOST_AUTO_TEST_CASE(a_delayed_window_that_may_close_before_it_opens_clears_nothing) {
  const Report report = ScriptedExperiment{
      .program = in_steps(launches(4, 2 * millisecond, 4), 1000),
      .window = {Trigger::seconds, 0.3,
                 0.25}}.report();
  BOOST_TEST(is_inconclusive(report, serialization));
  BOOST_TEST(is_inconclusive(report, blocking_launch));
}

Report killed_by(int signal, double after_seconds) {
  return ScriptedExperiment{
      .program = in_steps(launches(4, 2 * millisecond, 4), 1000),
      .profiled_program =
          [=](ScriptedProcess& process) {
            in_steps(launches(4, 2 * millisecond, 4), 100)(process);
            process.crash(signal);
          },
      .window = {.trigger = Trigger::seconds, .length = after_seconds, .ends_program = true}}
      .report();
}

BOOST_AUTO_TEST_CASE(a_profiler_that_ends_the_program_with_its_window_is_no_crash) {
  const Report report = killed_by(SIGTERM, 0.2);
  BOOST_TEST(is_ruled_out(report, crash));
  BOOST_TEST(is_ruled_out(report, serialization));
  BOOST_TEST(is_ruled_out(report, work_change));
  BOOST_TEST(finds_nothing(report));
  BOOST_TEST(is_found(killed_by(SIGSEGV, 0.2), crash));
  BOOST_TEST(is_found(killed_by(SIGTERM, 30), crash));
}

auto stop_after(Nanoseconds duration) {
  return [duration](const Arm&, Run& run) {
    run.supervision.ending = Ending::stopped;
    run.supervision.measured =
        Window{witness_trace(run).opened, witness_trace(run).opened + duration};
  };
}

BOOST_AUTO_TEST_CASE(stopped_runs_are_compared_as_far_as_both_come) {
  const Script endless = in_steps(launches(4, 2 * millisecond, 4), 400);
  const Report serial =
      ScriptedExperiment{endless, {.kernels_take_turns = true}, stop_after(500 * millisecond)}
          .report();
  BOOST_TEST(is_found(serial, serialization));
  BOOST_TEST_REQUIRE(is_found(serial, slowdown));
  BOOST_CHECK_CLOSE(finding_of(serial, slowdown).program_cost.value_or(0), 3, 5);
  BOOST_TEST(is_ruled_out(serial, work_change));

  const Report innocent =
      ScriptedExperiment{endless, traced(), stop_after(500 * millisecond)}.report();
  BOOST_TEST(is_ruled_out(innocent, slowdown));
  BOOST_TEST(finds_nothing(innocent));
}

BOOST_AUTO_TEST_CASE(stopped_runs_that_show_no_pace_give_no_verdict_on_speed) {
  for (const Script& program :
       {host_only(10 * second), in_steps(launches(100, 100 * millisecond, 1), 1)}) {
    const Report report =
        ScriptedExperiment{program, {.launch_cost = 40 * microsecond}, stop_after(1 * second)}
            .report();
    BOOST_TEST(is_inconclusive(report, slowdown));
    BOOST_TEST(is_inconclusive(report, speedup));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
