// What the witness records of a program on the driver double.
#include <boost/algorithm/string/split.hpp>
#include <boost/test/unit_test.hpp>
#include <csignal>
#include <map>

#include "analysis/read/file_content.hpp"
#include "cuperturb/environment.hpp"
#include "tests/witness/witnessed_run.hpp"

namespace cuperturb::testing {
namespace {

constexpr Nanoseconds ns_per_ms = 1'000'000;

std::vector<std::string> on_driver(const std::string& scenario) {
  return {subject("driver_subject"), scenario};
}

std::size_t count_flagged(const std::vector<HostCall>& calls, format::CallFlag flag) {
  std::size_t count = 0;
  for (const HostCall& call : calls) {
    count += call.has(flag) ? 1 : 0;
  }
  return count;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(calls)

BOOST_AUTO_TEST_CASE(the_host_is_probed_after_launches_and_seldom) {
  const ProcessTrace trace = trace_of({SIMULATED_PROGRAM, "host-bound", "400"});
  const std::vector<HostProbe>& probes = trace.timeline.host_probes;
  BOOST_TEST_REQUIRE(probes.size() >= 3);
  BOOST_TEST(probes.front().time >= calls_to(trace, "cuLaunchKernel").front().end);
  // The record has the quickest of four pieces. A busy machine only lengthens the pauses.
  const Nanoseconds quickest = std::ranges::min(probes, {}, &HostProbe::length).length;
  for (std::size_t index = 1; index < probes.size(); ++index) {
    BOOST_TEST(probes[index].thread == trace.pid);
    BOOST_TEST(probes[index].cpu_wait >= probes[index - 1].cpu_wait);
    BOOST_TEST(probes[index].time - probes[index - 1].time > quickest * 4 * 500);
  }
}

BOOST_AUTO_TEST_CASE(a_burst_is_recorded_on_the_process_clock) {
  const ProcessTrace trace = trace_of({SIMULATED_PROGRAM, "single-stream"});
  const std::vector<HostCall> launches = calls_to(trace, "cuLaunchKernel");
  BOOST_TEST_REQUIRE(launches.size() == 4);
  BOOST_TEST(launches[0].stream == calls_to(trace, "cuStreamCreate").at(0).stream);
  BOOST_TEST(launches[0].thread == trace.pid);
  BOOST_TEST(launches[0].flags == 0);
  BOOST_TEST(launches[0].begin > trace.opened);

  const HostCall wait = calls_to(trace, "cuCtxSynchronize").at(0);
  BOOST_TEST(wait.end - launches[0].begin >= 8 * ns_per_ms);
  BOOST_TEST(wait.end < *trace.closed);
  BOOST_TEST_REQUIRE(trace.notices.size() == 2);
  BOOST_TEST((trace.notices[0].code == format::NoticeCode::driver_loaded));
  BOOST_TEST(trace.notices[0].text == "libcuda.so.1");
  const auto driver = std::filesystem::canonical(FAKE_DRIVER);
  BOOST_TEST(trace.notices[1].text == std::to_string(format::checksum_of(driver.native())));
}

BOOST_AUTO_TEST_CASE(kernels_are_named_whatever_their_handle) {
  const ProcessTrace trace = trace_of(on_driver("launch-every-kind-of-handle"));
  const std::vector<HostCall> launches = calls_to(trace, "cuLaunchKernel");
  BOOST_TEST_REQUIRE(launches.size() == 4);
  BOOST_TEST(trace.timeline.names[launches[0].kernel] == "_Z5firstv");
  BOOST_TEST(trace.timeline.names[launches[1].kernel] == "_Z6secondv");
  BOOST_TEST(trace.timeline.names[launches[2].kernel] == "_Z6secondv");
  BOOST_TEST(launches[2].stream == format::legacy_stream);
  BOOST_TEST(launches[3].has(format::call_failed));
}

BOOST_AUTO_TEST_CASE(a_handle_that_is_derived_again_is_not_named_again) {
  const ScratchFolder traces;
  run_witnessed(on_driver("derive-before-each-launch"), {{environment::trace_dir, traces.path()}});
  const std::string bytes = read_file(std::filesystem::directory_iterator(traces.path())->path());
  std::vector<std::string> mentions;
  boost::find_all(mentions, bytes, "_Z7derivedv");
  BOOST_TEST(mentions.size() == 2);  // For the library's handle, and for the derived one.
}

BOOST_AUTO_TEST_CASE(capture_covers_joined_streams_and_then_ends) {
  const ProcessTrace trace = trace_of({SIMULATED_PROGRAM, "graph", "2"});
  BOOST_TEST(count_flagged(calls_to(trace, "cuLaunchKernel"), format::call_captured) == 4);
  BOOST_TEST(count_flagged(calls_to(trace, "cuStreamWaitEvent"), format::call_captured) == 6);
  BOOST_TEST(calls_to(trace, "cuGraphLaunch").size() == 2);
  BOOST_TEST(count_flagged(calls_to(trace, "cuGraphLaunch"), format::call_captured) == 0);
}

BOOST_AUTO_TEST_CASE(a_graphs_kernels_are_counted) {
  const ProcessTrace trace = trace_of({SIMULATED_PROGRAM, "graph", "2"});
  const HostCall made = calls_to(trace, "cuGraphInstantiateWithFlags").at(0);
  BOOST_TEST(made.amount == 4U);
  BOOST_TEST(made.subject == calls_to(trace, "cuGraphLaunch").at(0).subject);
}

BOOST_AUTO_TEST_CASE(only_a_copy_of_host_memory_waits) {
  const auto copies = calls_to(trace_of(on_driver("copy-in-each-direction")), "cuMemcpy");
  BOOST_TEST_REQUIRE(copies.size() == 3);
  BOOST_TEST(copies[0].has(format::call_synchronous));
  BOOST_TEST(!copies[1].has(format::call_synchronous));
  BOOST_TEST(copies[2].has(format::call_synchronous));
}

BOOST_AUTO_TEST_CASE(the_gpus_memory_is_read_after_a_launch) {
  BOOST_TEST(trace_of(on_driver("copy-in-each-direction")).gpu_memory.at(0).bytes == 3'000'000U);
}

BOOST_AUTO_TEST_CASE(a_call_has_the_context_that_it_names_or_else_its_threads) {
  const ProcessTrace trace = trace_of(on_driver("launch-in-two-contexts"));
  const auto launches = calls_to(trace, "cuLaunchKernel");
  BOOST_TEST(launches.at(0).context != launches.at(1).context);
  BOOST_TEST(calls_to(trace, "cuCtxSynchronize").at(0).context == launches.at(1).context);
  BOOST_TEST(calls_to(trace, "cuCtxSynchronize_v2").at(0).context == launches.at(0).context);
}

BOOST_AUTO_TEST_CASE(capture_leaves_other_streams_out) {
  const auto launches = calls_to(trace_of(on_driver("wait-beside-capture")), "cuLaunchKernel");
  BOOST_TEST(launches.at(0).has(format::call_captured));
  BOOST_TEST(!launches.at(1).has(format::call_captured));
}

BOOST_AUTO_TEST_CASE(threads_sleep_until_the_programs_own_launches_are_made) {
  const WitnessedRun run =
      run_witnessed(on_driver("await-counted-launches"), {{environment::count_launches, "1"}});
  BOOST_TEST(run.result.status == 0, run.result.err);
}

BOOST_AUTO_TEST_CASE(launches_are_counted_only_on_request) {
  BOOST_TEST(run_witnessed(on_driver("await-uncounted-launches")).result.status == 0);
}

BOOST_AUTO_TEST_CASE(a_profiler_window_is_recorded_and_leaves_the_canary_alone) {
  const ProcessTrace trace =
      trace_of(on_driver("wait-in-profiler-window"), {{environment::canary, "1"}});
  BOOST_TEST((calls_to(trace, "cuProfilerStart").at(0).kind == CallKind::profiler_start));
  BOOST_TEST((calls_to(trace, "cuProfilerStop").at(0).kind == CallKind::profiler_stop));
  BOOST_TEST_REQUIRE(trace.canary_probes.size() == 2);
  BOOST_TEST((trace.canary_probes[0].outcome == format::CanaryOutcome::concurrent));
}

BOOST_AUTO_TEST_CASE(polling_is_folded) {
  const auto queries = calls_to(trace_of(on_driver("poll-two-streams")), "cuStreamQuery");
  BOOST_TEST_REQUIRE(queries.size() == 3);
  BOOST_TEST(count_flagged(queries, format::call_query) == queries.size());
  BOOST_TEST(count_flagged(queries, format::call_failed) == queries.size() - 1);
  BOOST_TEST(!queries.back().has(format::call_failed));
  BOOST_TEST(queries.front().duration() > 100 * ns_per_ms);
}

BOOST_AUTO_TEST_CASE(each_thread_keeps_every_call_in_order) {
  const ProcessTrace trace = trace_of(on_driver("launch-from-many-threads"));
  std::map<std::uint32_t, std::uint64_t> in_order;
  for (const HostCall& launch : calls_to(trace, "cuLaunchKernel")) {
    std::uint64_t& count = in_order[launch.thread];
    count += launch.amount == format::launch_shape(count + 1, 32) ? 1 : 0;
  }
  BOOST_TEST(in_order.size() == 8);
  for (const auto& [thread, count] : in_order) {
    BOOST_TEST(count == 1000);
  }
}

BOOST_AUTO_TEST_CASE(a_killed_process_shows_the_call_it_was_in) {
  const WitnessedRun run = run_witnessed(on_driver("die-while-waiting"));
  BOOST_TEST(run.result.status == 128 + SIGKILL);
  const ProcessTrace& trace = run.traces.at(0);
  BOOST_TEST((trace.cut_short() && !trace.damaged));
  BOOST_TEST(!calls_to(trace, "cuCtxSynchronize").at(0).returned);
  const HostCall finished = calls_to(trace, "cuStreamSynchronize").at(0);
  BOOST_TEST(finished.end - calls_to(trace, "cuLaunchKernel").at(0).begin > 49 * ns_per_ms);
}

BOOST_AUTO_TEST_CASE(a_profiler_and_its_calls_are_marked) {
  const ProcessTrace trace = trace_of({SIMULATED_PROGRAM, "concurrent"},
                                      {{"CUDA_INJECTION64_PATH", subject("libinjected_tool.so")}});
  BOOST_TEST_REQUIRE(trace.notices.size() == 3);
  BOOST_TEST((trace.notices[2].code == format::NoticeCode::tool_loaded));
  BOOST_TEST(trace.notices[2].text == "libinjected_tool.so");

  const std::vector<HostCall> launches = calls_to(trace, "cuLaunchKernel");
  const std::vector<HostCall> inner = calls_to(trace, "cuMemFreeHost");
  BOOST_TEST(count_flagged(inner, format::call_nested) == 4 * 2000);
  BOOST_TEST(launches.at(3).flags == 0);
  BOOST_TEST(launches.at(3).end >= inner.back().end);
  BOOST_TEST(calls_to(trace, "cuStreamQuery").at(0).has(format::call_by_tool));
  BOOST_TEST(calls_to(trace, "cuStreamSynchronize").at(0).flags == format::call_by_tool);
}

BOOST_AUTO_TEST_CASE(a_driver_loaded_locally_is_reached) {
  const ProcessTrace trace = trace_of({subject("plain_subject"), "run-local-plugin"},
                                      {{"PLUGIN", subject("libdriver_plugin.so")}});
  BOOST_TEST(trace.timeline.names[calls_to(trace, "cuLaunchKernel").at(0).kernel] == "spin");
}

BOOST_AUTO_TEST_CASE(another_interposer_of_the_driver_runs_once) {
  const WitnessedRun run = run_witnessed(
      on_driver("copy-back"), {{"LD_PRELOAD", WITNESS_LIBRARY ":" + subject("libinterposer.so")}});
  BOOST_TEST(run.result.out == "interposed cuInit\n");
  const std::vector<HostCall> inits = calls_to(run.traces.at(0), "cuInit");
  BOOST_TEST(inits.size() - count_flagged(inits, format::call_nested) == 1);
}

BOOST_AUTO_TEST_CASE(the_real_runtime_reaches_the_wrappers) {
  const std::string driver_folder = std::filesystem::path(FAKE_DRIVER).parent_path();
  for (const char* const program : {"static_runtime_subject", "shared_runtime_subject"}) {
    const ProcessTrace trace = trace_of({subject(program)}, {{"LD_LIBRARY_PATH", driver_folder}});
    BOOST_TEST(calls_to(trace, "cuInit").size() == 1, program);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
