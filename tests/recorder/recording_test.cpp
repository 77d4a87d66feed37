// What the recorder records, in each mode and by each way in.
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>
#include <sstream>

#include "tests/recorder/recorded_run.hpp"

namespace cuperturb::testing {
namespace {

namespace mode = environment::mode;

Variables in_mode(const std::string& name) {
  return {{environment::recorder_mode, name}};
}

Variables preloading(const std::string& libraries) {
  return {{"LD_PRELOAD", libraries}, {"CUDA_INJECTION64_PATH", ""}, {"NVTX_INJECTION64_PATH", ""}};
}

/// In order, joined by spaces.
std::string names_of(const Timeline& timeline, const std::vector<NamedSpan>& spans) {
  std::string names;
  for (const NamedSpan& span : spans) {
    names += (names.empty() ? "" : " ") + timeline.names[span.name];
  }
  return names;
}

const HostCall& call_named(const Timeline& timeline, const std::string& name) {
  const auto call = std::ranges::find_if(
      timeline.calls, [&](const HostCall& each) { return timeline.names[each.api] == name; });
  BOOST_TEST_REQUIRE((call != timeline.calls.end()), "no call of " << name);
  return *call;
}

bool any_overlap(const std::vector<Operation>& operations) {
  return std::ranges::adjacent_find(operations, [](const Operation& a, const Operation& b) {
           return b.start < a.end;
         }) != operations.end();
}

std::set<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(records)

BOOST_AUTO_TEST_CASE(kernels_copies_and_memsets) {
  const RecordedRun run = record_scenario("every-operation");
  check_program_unharmed(run);
  check_complete(run.trace());
  const Timeline& timeline = run.timeline();
  BOOST_TEST_REQUIRE(timeline.operations.size() == 5U);

  const Operation& kernel = timeline.operations[0];
  BOOST_TEST(timeline.names[kernel.name] == "spin");
  BOOST_TEST(kernel.amount == format::launch_shape(3, 32));
  BOOST_TEST(kernel.registers_per_thread == 16);
  BOOST_TEST(kernel.shared_memory_kib == 2);
  BOOST_TEST(!kernel.in_graph);

  const auto is = [&](std::size_t index, OperationKind kind, CopyDirection direction,
                      std::uint64_t bytes, bool pageable) {
    const Operation& found = timeline.operations[index];
    return found.kind == kind && found.direction == direction && found.amount == bytes &&
           found.pageable == pageable && found.stream == kernel.stream;
  };
  BOOST_TEST(is(1, OperationKind::copy, CopyDirection::to_device, 100, false));
  BOOST_TEST(is(2, OperationKind::copy, CopyDirection::to_host, 200, true));
  BOOST_TEST(is(3, OperationKind::copy, CopyDirection::on_device, 300, false));
  BOOST_TEST(is(4, OperationKind::memset, CopyDirection::unknown, 400, false));
}

BOOST_AUTO_TEST_CASE(calls_and_waits) {
  const RecordedRun run = record_scenario("every-operation");
  const Timeline& timeline = run.timeline();
  const HostCall& launch = call_named(timeline, "cuLaunchKernel");
  BOOST_TEST(launch.thread == run.trace().pid);
  BOOST_TEST(launch.correlation == timeline.operations.at(0).correlation);
  BOOST_TEST(call_named(timeline, "cuMemcpyHtoDAsync_v2").correlation ==
             timeline.operations.at(1).correlation);

  BOOST_TEST_REQUIRE(timeline.waits.size() == 2U);
  BOOST_TEST((timeline.waits[0].kind == CallKind::stream_wait));
  BOOST_TEST(timeline.waits[0].stream == timeline.operations[0].stream);
  BOOST_TEST((timeline.waits[1].kind == CallKind::context_wait));
  BOOST_TEST(timeline.waits[1].stream == 0U);
}

BOOST_AUTO_TEST_CASE(devices_streams_and_overhead) {
  const RecordedRun run = record_scenario("every-operation", in_mode(mode::kernels));
  const Timeline& timeline = run.timeline();
  BOOST_TEST_REQUIRE(timeline.devices.size() == 1U);
  BOOST_TEST(timeline.devices[0].name == "Simulated GPU");
  BOOST_TEST(timeline.devices[0].multiprocessors == 32U);
  BOOST_TEST(timeline.devices[0].warps_per_multiprocessor == 64U);
  BOOST_TEST(timeline.devices[0].copy_engines == 3U);
  BOOST_TEST((timeline.stream_kinds.at(1) == StreamKind::legacy_default));
  BOOST_TEST(
      (timeline.stream_kinds.at(timeline.operations.at(0).stream) == StreamKind::non_blocking));
  BOOST_TEST(names_of(timeline, timeline.overheads) == "instrumentation");
}

BOOST_AUTO_TEST_CASE(peer_copies_and_runtime_calls) {
  const RecordedRun run = record_scenario("every-operation", {{"FAKE_CUPTI_SAMPLES", "1"}});
  const Operation& copy = run.timeline().operations.at(0);
  BOOST_TEST((copy.direction == CopyDirection::peer));
  BOOST_TEST(copy.amount == 512U);
  BOOST_TEST(copy.device == 1);
  BOOST_TEST(call_named(run.timeline(), "cudaLaunchKernel").correlation == copy.correlation);
}

BOOST_AUTO_TEST_CASE(nvtx_from_before_cuda_starts) {
  const RecordedRun run = record_scenario("nvtx-first", in_mode(mode::kernels));
  check_program_unharmed(run, "errno kept\n");
  check_complete(run.trace());
  const Timeline& timeline = run.timeline();
  BOOST_TEST_REQUIRE(names_of(timeline, timeline.ranges) == "whole mark work");
  BOOST_TEST(timeline.ranges[1].begin == timeline.ranges[1].end);
  const NamedSpan& work = timeline.ranges[2];
  BOOST_TEST(work.thread == run.trace().pid);
  BOOST_TEST(work.begin <= timeline.operations.at(0).start);
  BOOST_TEST(work.end >= timeline.operations.at(4).end);
  BOOST_TEST(work.end < timeline.ranges[0].end);
}

BOOST_AUTO_TEST_CASE(times_lie_on_the_monotonic_clock) {
  constexpr Nanoseconds tolerance = 2000;
  const RecordedRun run = record_scenario("timed-kernel");
  Nanoseconds before = 0;
  Nanoseconds after = 0;
  std::istringstream(run.result.out) >> before >> after;
  const Operation& kernel = run.timeline().operations.at(0);
  BOOST_TEST(kernel.start >= before - tolerance);
  BOOST_TEST(kernel.end <= after + tolerance);
  BOOST_TEST(std::abs(kernel.duration() - 1'000'000) <= tolerance);
}

BOOST_AUTO_TEST_CASE(each_launch_of_many_threads_once) {
  const RecordedRun run = record_scenario("threads");
  check_program_unharmed(run);
  check_complete(run.trace());
  std::set<std::uint32_t> correlations;
  for (const Operation& kernel : run.timeline().operations) {
    correlations.insert(kernel.correlation);
  }
  const std::size_t launches = recorded_program::threads * recorded_program::kernels_per_thread;
  BOOST_TEST(run.timeline().operations.size() == launches);
  BOOST_TEST(correlations.size() == launches);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(modes)

BOOST_AUTO_TEST_CASE(each_records_what_it_says) {
  for (const std::string name :
       {mode::kernels, mode::api, mode::graphs, mode::serial, mode::idle, mode::legacy}) {
    BOOST_TEST_CONTEXT(name) {
      const RecordedRun run = record_scenario("every-operation", in_mode(name));
      check_program_unharmed(run);
      check_complete(run.trace());
      BOOST_TEST(notice_text(run.trace(), format::NoticeCode::attached) == name);
      const Timeline& timeline = run.timeline();
      const bool with_calls = name == mode::api || name == mode::graphs;
      BOOST_TEST(timeline.operations.size() == (name == mode::idle ? 0U : 5U));
      BOOST_TEST(timeline.ranges.size() == (name == mode::idle ? 0U : 1U));
      BOOST_TEST(timeline.calls.empty() == !with_calls);
      BOOST_TEST(timeline.waits.empty() == !with_calls);
      BOOST_TEST(std::ranges::is_sorted(timeline.operations, {}, &Operation::correlation));
    }
  }
}

BOOST_AUTO_TEST_CASE(only_serial_and_legacy_end_overlap) {
  for (const std::string name : {mode::kernels, mode::api, mode::serial, mode::legacy}) {
    for (const char* scenario : {"concurrent", "copy-overlap"}) {
      BOOST_TEST_CONTEXT(name << ", " << scenario) {
        const RecordedRun run = record({SIMULATED_PROGRAM, scenario, "5"}, in_mode(name));
        const bool in_turn =
            name == mode::legacy || (name == mode::serial && scenario == std::string("concurrent"));
        BOOST_TEST(run.timeline().operations.size() >= 20U);
        BOOST_TEST(any_overlap(run.timeline().operations) == !in_turn);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_graph_is_its_nodes_or_one_launch) {
  const RecordedRun nodes = record({SIMULATED_PROGRAM, "graph", "2"}, in_mode(mode::api));
  BOOST_TEST(nodes.timeline().operations.size() == 8U);
  BOOST_TEST(std::ranges::all_of(nodes.timeline().operations, &Operation::in_graph));

  const RecordedRun whole = record({SIMULATED_PROGRAM, "graph", "2"}, in_mode(mode::graphs));
  BOOST_TEST_REQUIRE(whole.timeline().operations.size() == 2U);
  BOOST_TEST((whole.timeline().operations[0].kind == OperationKind::graph));
  BOOST_TEST(!whole.timeline().operations[0].in_graph);
}

BOOST_AUTO_TEST_CASE(legacy_waits_inside_a_graph_launch_but_not_during_its_capture) {
  Variables variables = preloading(WITNESS ":" RECORDER);
  variables.merge(in_mode(mode::legacy));
  const RecordedRun run = record({SIMULATED_PROGRAM, "graph"}, variables);
  BOOST_TEST_REQUIRE(run.result.status == 0, run.result.err);
  const HostCall& launch = call_named(run.witness_traces.at(0).timeline, "cuGraphLaunch");
  BOOST_TEST(launch.duration() >= run.timeline().operations.at(0).duration() * 99 / 100);
}

BOOST_AUTO_TEST_CASE(only_legacy_pins_threads) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  const std::string all = std::to_string(CPU_COUNT(&allowed)) + "\n";
  check_program_unharmed(record_scenario("count-cpus"), all + all);

  Variables variables = in_mode(mode::legacy);
  variables["LD_PRELOAD"] = WITNESS;
  const RecordedRun run = record_scenario("count-cpus", variables);
  check_program_unharmed(run, "1\n1\n");
  BOOST_TEST(run.witness_traces.at(0).affinity_changes.at(0).setter == "libcuperturb_recorder.so");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(loading)

BOOST_AUTO_TEST_CASE(preloading_alone_or_with_the_witness) {
  for (const char* libraries : {RECORDER, RECORDER ":" WITNESS, WITNESS ":" RECORDER}) {
    BOOST_TEST_CONTEXT(libraries) {
      const RecordedRun run = record_scenario("nvtx-first", preloading(libraries));
      check_program_unharmed(run, "errno kept\n");
      check_complete(run.trace());
      BOOST_TEST(run.timeline().operations.size() == 5U);
      BOOST_TEST(run.timeline().ranges.size() == 3U);
      for (const ProcessTrace& witnessed : run.witness_traces) {
        BOOST_TEST(names_of(witnessed.timeline, witnessed.timeline.ranges) == "whole mark work");
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_witness_and_the_recorder_both_see_nvtx) {
  for (const char* const version : {"130001", "130000"}) {  // The latter is kept from early NVTX.
    const RecordedRun run =
        record_scenario("nvtx-first", {{"LD_PRELOAD", WITNESS}, {"FAKE_CUPTI_VERSION", version}});
    check_program_unharmed(run, "errno kept\n");
    const Timeline& witnessed = run.witness_traces.at(0).timeline;
    BOOST_TEST(names_of(witnessed, witnessed.ranges) == "whole mark work");
    BOOST_TEST(run.timeline().ranges.size() == (std::string(version) == "130001" ? 3U : 0U));
  }
}

BOOST_AUTO_TEST_CASE(the_drivers_variable_alone_catches_later_nvtx) {
  const RecordedRun run = record_scenario("every-operation", {{"NVTX_INJECTION64_PATH", ""}});
  BOOST_TEST(notice_text(run.trace(), format::NoticeCode::attached) == mode::api);
  BOOST_TEST(names_of(run.timeline(), run.timeline().ranges) == "work");
}

BOOST_AUTO_TEST_CASE(a_program_without_cuda_leaves_no_trace) {
  for (const char* driver_variable : {"", "/opt/other-tool.so"}) {
    Variables variables = preloading(RECORDER);
    variables["CUDA_INJECTION64_PATH"] = driver_variable;
    const RecordedRun run = record({"sleep", "0"}, variables);
    BOOST_TEST(run.result.status == 0);
    BOOST_TEST(run.result.err == "");
    BOOST_TEST(run.traces.empty());
  }
}

BOOST_AUTO_TEST_CASE(the_programs_own_cupti_wins) {
  const RecordedRun run = record_scenario(
      "every-operation", {{"LD_PRELOAD", FAKE_CUPTI}, {environment::cupti_path, "/missing.so"}});
  check_complete(run.trace());
}

BOOST_AUTO_TEST_CASE(cupti_is_found_on_the_library_path) {
  const RecordedRun run = record_scenario(
      "every-operation", {{"LD_LIBRARY_PATH", std::filesystem::path(FAKE_CUPTI).parent_path()},
                          {environment::cupti_path, ""}});
  check_complete(run.trace());
  BOOST_TEST(run.timeline().operations.size() == 5U);
}

BOOST_AUTO_TEST_CASE(a_program_that_brings_another_libstdcxx_is_unaffected) {
  // The recorder throws and catches an exception over this path, with no help from that library.
  const RecordedRun run =
      record({OTHER_RUNTIME_PROGRAM},
             {{"LD_PRELOAD", WITNESS ":" RECORDER}, {environment::cupti_path, "/missing.so"}});
  BOOST_TEST(run.result.status == 0);
  BOOST_TEST(run.result.out + run.result.err == "the program's own\n");
  BOOST_TEST(contains(notice_text(run.trace(), format::NoticeCode::failed), "/missing.so"));
  BOOST_TEST(!run.witness_traces.at(0).cut_short());
}

BOOST_AUTO_TEST_CASE(it_exports_only_its_entry_points) {
  const CommandResult symbols = run_command({NM, "-D", "--defined-only", RECORDER});
  BOOST_TEST(std::ranges::count(symbols.out, '\n') == 2, symbols.out);
  BOOST_TEST(words_of(symbols.out).contains("InitializeInjection"));
  BOOST_TEST(words_of(symbols.out).contains("InitializeInjectionNvtx2"));
}

BOOST_AUTO_TEST_CASE(it_needs_only_the_c_library) {
  const std::set<std::string> words = words_of(run_command({READELF, "-d", RECORDER}).out);
  const std::set<std::string> allowed{"[libc.so.6]", "[libm.so.6]", "[libdl.so.2]",
                                      "[libpthread.so.0]", "[libcuperturb_recorder.so]"};
  BOOST_TEST(words.contains("[libc.so.6]"));
  for (const std::string& word : words) {
    BOOST_TEST((!word.starts_with("[lib") || allowed.contains(word)), word);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
