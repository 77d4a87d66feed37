// The report on made-up traces that lack what a tracer may leave out.
#include "analysis/replay/causes.hpp"
#include "tests/traces/trace_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(scripted_report)

void free_after_each(ScriptedProcess& process) {
  on_streams(4, [](ScriptedProcess& same, Stream stream) {
    same.launch(stream, roomy());
    same.free_memory();
  })(process);
}

void forget_what_waits_are_for(Timeline& timeline) {
  for (HostCall& call : timeline.calls) {
    if (call.correlation == 0) {
      call.stream = call.subject = 0;
    }
  }
}

BOOST_AUTO_TEST_CASE(ranks_on_other_hosts_do_not_share_a_device) {
  ImportedTrace trace = trace_of(in_steps(free_after_each));
  const Report alone = reported(trace);
  trace.processes.push_back(trace.processes.front());
  trace.processes.front().rank = 0;
  trace.processes.back().rank = 1;
  BOOST_TEST(reported(trace).timeline.value().peak_concurrent_kernels.value() == 2);

  trace.devices_are_separate = true;
  const Report report = reported(trace);
  const TimelineSummary totals = report.timeline.value();
  BOOST_TEST(totals.devices.value() == 2);
  BOOST_TEST(totals.peak_concurrent_kernels.value() == 1);
  BOOST_TEST(totals.kernel_busy_ns.value() == 2 * alone.timeline.value().kernel_busy_ns.value());
  BOOST_TEST_REQUIRE(names_of(report.causes) == "implicit-sync");
  BOOST_TEST(report.causes.front().cost_ns == alone.causes.at(0).cost_ns);
  BOOST_TEST(report.causes.front().rank.value() == 0);
}

BOOST_AUTO_TEST_CASE(a_wait_for_an_unnamed_event_is_no_full_gpu) {
  const auto program = [](bool with_events) {
    return in_steps(on_streams(4, [with_events](ScriptedProcess& process, Stream stream) {
      if (with_events && stream > 1) {
        process.make_stream_wait(stream, 1);
      }
      process.launch(stream, filling());
      process.record_event(1, stream);
    }));
  };
  const auto causes_with = [&](bool events) {
    return names_of(reported(altered(trace_of(program(events)), forget_what_waits_are_for)).causes);
  };
  BOOST_TEST(causes_with(false) == "gpu-full");
  BOOST_TEST(causes_with(true) == "");
}

BOOST_AUTO_TEST_CASE(work_from_before_the_trace_holds_up_no_cause) {
  const Report report = reported(
      altered(trace_of(in_steps(launches(40, 150 * microsecond, 1), 1)), [](Timeline& timeline) {
        std::erase_if(timeline.calls, [](auto& call) { return call.correlation - 1 < 20; });
        for (Operation& kernel : timeline.operations) {
          kernel.amount = format::launch_shape(4096, 256);
        }
      }));
  BOOST_TEST(names_of(report.causes) == "");
  BOOST_TEST(mentions(report.warnings, "20 kernels without a launch call"));
  BOOST_TEST(!mentions(report.traces.at(0).remarks, "do not match"));
}

BOOST_AUTO_TEST_CASE(a_burst_that_is_cut_into_pieces_gets_no_cause_from_the_cut) {
  const Report report = reported(trace_of([](ScriptedProcess& process) {
    // The last piece is shorter than the backlog that it starts behind.
    for (int launch = 0; launch < 33'000; ++launch) {
      process.launch(1, filling(millisecond));
    }
  }));
  BOOST_TEST(names_of(report.causes) == "");
}

BOOST_AUTO_TEST_CASE(a_trace_that_stops_early_keeps_the_causes_before_its_end) {
  const Script paced = [](ScriptedProcess& process) {
    for (int launch = 0; launch < 400; ++launch) {
      process.compute(100 * microsecond);
      process.launch(1, roomy(20 * microsecond));
    }
  };
  const Report report = reported(
      altered(trace_of(paced), [](Timeline& timeline) { timeline.operations.resize(397); }));
  BOOST_TEST(names_of(report.causes) == "host-bound");
  BOOST_TEST(mentions(report.warnings, "3 launch calls without a kernel"));
}

BOOST_AUTO_TEST_CASE(bursts_that_lack_kernels_are_said_to_be_passed_over) {
  const Report report =
      reported(altered(trace_of(in_steps(free_after_each)), [](Timeline& timeline) {
        timeline.untimed_operations =
            std::erase_if(timeline.operations, [](auto& kernel) { return kernel.stream == 2; });
      }));
  BOOST_TEST(names_of(report.causes) == "");
  BOOST_TEST(mentions(report.warnings, "5 GPU operations without valid times"));
  BOOST_TEST(mentions(report.traces.at(0).remarks, "No cause could be looked for in 100%"));
}

BOOST_AUTO_TEST_CASE(clocks_that_disagree_make_no_cause) {
  const Report report = reported(altered(trace_of(short_kernels()), skew_clocks));
  BOOST_TEST(names_of(report.causes) == "");
  BOOST_TEST(mentions(report.warnings, "its two clocks disagree"));
  BOOST_TEST(report.timeline.value().kernels.value() == 1200);
}

BOOST_AUTO_TEST_CASE(without_calls_there_are_totals_and_streams_but_no_causes) {
  const Report report = reported(altered(trace_of(in_steps(free_after_each)), drop_calls));
  BOOST_TEST(names_of(report.causes) == "");
  BOOST_TEST(mentions(report.traces.at(0).remarks, "(no record of API calls)"));
  BOOST_TEST(std::ranges::count(report.breakdown, Scope::stream, &BreakdownRow::scope) == 4);
  BOOST_TEST(report.warnings.empty());
}

BOOST_AUTO_TEST_CASE(the_recorders_own_calls_are_enough_for_causes) {
  Run run = run_script(in_steps(free_after_each), traced());
  const Timeline& witnessed = witness_trace(run).timeline;
  Timeline& recorded = recorder_trace(run).timeline;
  std::uint32_t launches = 0;
  for (const HostCall& call : witnessed.calls) {
    recorded.calls.push_back({.begin = call.begin,
                              .end = call.end,
                              .thread = call.thread,
                              .correlation = call.kind == CallKind::kernel_launch ? ++launches : 0,
                              .api = recorded.names.intern(witnessed.names[call.api])});
  }
  const Report report = report_of(study_trace(profile_of({{recorder_trace(run)}, {}}, "trace")));
  BOOST_TEST_REQUIRE(names_of(report.causes) == "implicit-sync");
  BOOST_CHECK_CLOSE(report.causes.front().cost_ns, 5 * 6.0 * millisecond, 5);
}

BOOST_AUTO_TEST_CASE(repeats_beyond_those_that_are_replayed_cost_the_same) {
  constexpr int few = 10;
  constexpr int many = BurstPricer::exact_submits / 5;
  const Script clean_then_not = [](ScriptedProcess& process) {
    on_streams(4, [](auto& same, Stream stream) { same.launch(stream, roomy()); })(process);
    process.wait_for_all();
    free_after_each(process);
  };
  const auto cost_of_a_step = [&](int steps) {
    const Report report = reported(trace_of(in_steps(clean_then_not, steps)));
    BOOST_TEST_REQUIRE(names_of(report.causes) == "implicit-sync");
    return report.causes.front().cost_ns / steps;
  };
  BOOST_CHECK_CLOSE(cost_of_a_step(many), cost_of_a_step(few), 0.1);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
