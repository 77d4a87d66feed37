#include <boost/test/unit_test.hpp>

#include "cuperturb/environment.hpp"
#include "tests/witness/witnessed_run.hpp"

namespace cuperturb::testing {
namespace {

ProcessTrace canary_trace(const std::vector<std::string>& command, Variables variables = {}) {
  variables.emplace(environment::canary, "1");
  return trace_of(command, variables);
}

/// Such as "plain:concurrent event:serialized".
std::string canary_outcomes(const Variables& variables) {
  std::string text;
  for (const CanaryProbe& probe :
       canary_trace({SIMULATED_PROGRAM, "concurrent"}, variables).canary_probes) {
    text += probe.pattern == format::CanaryPattern::plain ? "plain:" : " event:";
    text += probe.outcome == format::CanaryOutcome::concurrent   ? "concurrent"
            : probe.outcome == format::CanaryOutcome::serialized ? "serialized"
                                                                 : "error";
    text += probe.launch_blocked ? ",blocked" : "";
  }
  return text;
}

std::size_t probes_in(const std::string& scenario) {
  return canary_trace({subject("driver_subject"), scenario}).canary_probes.size() / 2;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(canary)

BOOST_AUTO_TEST_CASE(it_is_off_unless_asked_for) {
  const ProcessTrace trace = trace_of({SIMULATED_PROGRAM, "concurrent"});
  BOOST_TEST(trace.canary_probes.empty());
  BOOST_TEST(calls_to(trace, "cuLaunchKernel").size() == 4);
}

BOOST_AUTO_TEST_CASE(it_tells_the_ways_of_serializing_apart) {
  BOOST_TEST(canary_outcomes({}) == "plain:concurrent event:concurrent");
  BOOST_TEST(canary_outcomes({{"FAKE_DRIVER_SERIALIZE", "kernels"}}) ==
             "plain:serialized event:serialized");
  BOOST_TEST(canary_outcomes({{"FAKE_DRIVER_SERIALIZE", "events"}}) ==
             "plain:concurrent event:serialized");
  BOOST_TEST(canary_outcomes({{"CUDA_LAUNCH_BLOCKING", "1"}}) ==
             "plain:serialized,blocked event:serialized,blocked");
}

BOOST_AUTO_TEST_CASE(it_probes_ever_more_rarely_and_marks_its_calls) {
  const ProcessTrace trace = canary_trace({SIMULATED_PROGRAM, "concurrent", "70"});
  std::vector<int> probed_after;
  int waits = 0;
  int own_launches = 0;
  for (const HostCall& call : trace.timeline.calls) {
    if (!call.has(format::call_by_tool)) {
      waits += call.kind == CallKind::context_wait ? 1 : 0;
      own_launches += call.kind == CallKind::kernel_launch ? 1 : 0;
    } else if (call.kind == CallKind::module_load) {
      probed_after.push_back(waits);
    }
  }
  BOOST_TEST(probed_after == (std::vector{1, 2, 4, 8, 16, 32}), boost::test_tools::per_element());
  BOOST_TEST(own_launches == 4 * 70);
}

BOOST_AUTO_TEST_CASE(it_goes_on_probing_if_asked_to) {
  // Each step takes 2 ms at least, so 100 ms pass after the last early probe.
  const ProcessTrace trace = canary_trace({SIMULATED_PROGRAM, "concurrent", "120"},
                                          {{environment::canary_throughout, "1"}});
  const auto& calls = trace.timeline.calls;
  const auto later_waits = std::ranges::count_if(calls, [&](const HostCall& call) {
    return call.kind == CallKind::context_wait && call.begin > trace.canary_probes.back().time;
  });
  BOOST_TEST(later_waits <= 50);
}

BOOST_AUTO_TEST_CASE(it_then_probes_as_soon_as_a_profiler_starts) {
  const ProcessTrace trace =
      canary_trace({subject("driver_subject"), "start-profiler-after-the-early-probes"},
                   {{environment::canary_throughout, "1"}});
  BOOST_TEST(trace.canary_probes.back().time > calls_to(trace, "cuProfilerStart").at(0).end);
}

BOOST_AUTO_TEST_CASE(at_a_window_it_probes_once_and_before_the_first_launch) {
  const ProcessTrace trace =
      canary_trace({subject("driver_subject"), "start-profiler-after-the-early-probes"},
                   {{environment::canary_at_windows, "1"}});
  BOOST_TEST_REQUIRE(trace.timeline.canary_pauses.size() == 7);
  const Window probe = trace.timeline.canary_pauses.back();
  BOOST_TEST(probe.begin > calls_to(trace, "cuProfilerStart").at(0).end);
  BOOST_TEST(probe.end <= calls_to(trace, "cuLaunchKernel").back().begin);
}

#ifdef RECORDER
BOOST_AUTO_TEST_CASE(a_late_recorder_waits_for_a_capture_to_end) {
  const WitnessedRun run =
      run_witnessed({subject("driver_subject"), "ask-for-recorder-in-a-capture"},
                    {{environment::canary, "1"},
                     {environment::canary_at_windows, "1"},
                     {environment::late_recorder, RECORDER},
                     {environment::cupti_path, FAKE_CUPTI}});
  BOOST_TEST(run.result.status == 0, run.result.err);
  BOOST_TEST_REQUIRE(run.traces.size() == 2);
  const ProcessTrace& recorded = run.traces.back();
  BOOST_TEST(recorded.opened > calls_to(run.traces.front(), "cuStreamEndCapture").at(0).end);
  // The launch that it follows is not among them.
  BOOST_TEST(std::ranges::count_if(recorded.timeline.operations, [&](const Operation& work) {
               return recorded.timeline.names[work.name] == "spin";
             }) == 3);
}
#endif

BOOST_AUTO_TEST_CASE(it_probes_after_any_wait_that_leaves_the_gpu_idle) {
  BOOST_TEST(probes_in("wait-for-last-stream") == 1);
  BOOST_TEST(probes_in("copy-back") == 1);
}

BOOST_AUTO_TEST_CASE(it_stays_away_from_captures_and_running_work) {
  BOOST_TEST(probes_in("wait-beside-capture") == 0);
  BOOST_TEST(probes_in("wait-beside-long-kernel") == 0);
  BOOST_TEST(probes_in("wait-beside-destroyed-stream") == 0);
  BOOST_TEST(probes_in("wait-beside-other-thread") == 0);
}

BOOST_AUTO_TEST_CASE(it_holds_other_threads_while_it_probes) {
  // Failing probes last long enough for the other thread to come by many times.
  const ProcessTrace trace = canary_trace({subject("driver_subject"), "wait-beside-busy-thread"},
                                          {{"FAKE_DRIVER_SERIALIZE", "kernels"}});
  BOOST_TEST(!trace.canary_probes.empty());
  bool probing = false;
  for (const HostCall& call : trace.timeline.calls) {
    if (call.has(format::call_by_tool)) {
      probing = trace.timeline.names[call.api] != "cuModuleUnload";
    } else {
      BOOST_TEST(!probing);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
