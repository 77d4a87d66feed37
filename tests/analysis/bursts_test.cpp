// Cutting calls into bursts, tying GPU work to them, and matching them across runs.
#include "analysis/measure/bursts.hpp"

#include <boost/test/unit_test.hpp>

#include "analysis/checks/verdicts.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "analysis/model/lists.hpp"
#include "analysis/model/places.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(burst_finding)

using Sizes = std::vector<std::size_t>;

/// The submits in each burst, if `script` is followed by one more launch and a wait for all.
Sizes sizes_after(const Script& script) {
  Run run = run_script(in_steps(
      [&](ScriptedProcess& process) {
        script(process);
        process.launch(9);
      },
      1));
  Sizes sizes;
  for (const Burst& burst : find_bursts(Trace(witness_trace(run).timeline))) {
    sizes.push_back(burst.submits.size());
  }
  return sizes;
}

Signature content_of(const Script& script, std::uint64_t seed) {
  Run run = run_script(in_steps(script, 1), {}, seed);
  return find_bursts(Trace(witness_trace(run).timeline)).at(0).content;
}

BOOST_AUTO_TEST_CASE(a_burst_spans_submitting_and_waiting) {
  Run run = run_script(concurrent_kernels(), {.jitter = 0});
  const std::vector<Burst> bursts = find_bursts(Trace(witness_trace(run).timeline));
  BOOST_TEST_REQUIRE(bursts.size() == 5U);
  const HostTimes times = host_times_of(bursts[1]);
  BOOST_TEST(times.span == 2019 * microsecond);
  BOOST_TEST(times.submitting() == 16 * microsecond);
  BOOST_TEST(times.launching == 16 * microsecond);
  BOOST_TEST(bursts[0].submits[0].first_use);
  BOOST_TEST(!bursts[0].submits[1].first_use);
}

BOOST_AUTO_TEST_CASE(it_ends_only_when_every_stream_has_been_waited_for) {
  const Script one_of_two = [](ScriptedProcess& process) {
    launches(2, millisecond, 2)(process);
    process.wait_for_stream(1);
  };
  BOOST_TEST(sizes_after(one_of_two) == Sizes{3});
  const Script both = [&](ScriptedProcess& process) {
    one_of_two(process);
    process.wait_for_stream(2);
  };
  BOOST_TEST(sizes_after(both) == (Sizes{2, 1}));
}

BOOST_AUTO_TEST_CASE(an_event_covers_what_came_before_it_on_joined_streams) {
  const Script joined = [](ScriptedProcess& process) {
    launches(2, millisecond, 2)(process);
    process.record_event(1, 1);
    process.make_stream_wait(2, 1);
    process.record_event(2, 2);
    process.wait_for_event(2);
  };
  BOOST_TEST(sizes_after(joined) == (Sizes{2, 1}));
  const Script stale = [](ScriptedProcess& process) {
    process.launch(1);
    process.record_event(1, 1);
    process.launch(1);
    process.wait_for_event(1);
  };
  BOOST_TEST(sizes_after(stale) == Sizes{3});
}

BOOST_AUTO_TEST_CASE(a_synchronous_copy_waits_for_blocking_streams_only) {
  const auto copy_after = [](StreamKind kind) -> Script {
    return [kind](ScriptedProcess& process) {
      process.create_stream(1, kind);
      process.launch(1);
      process.copy_and_wait();
    };
  };
  BOOST_TEST(sizes_after(copy_after(StreamKind::blocking)) == (Sizes{2, 1}));
  BOOST_TEST(sizes_after(copy_after(StreamKind::non_blocking)) == Sizes{3});
}

BOOST_AUTO_TEST_CASE(calls_that_are_not_the_programs_own_neither_submit_nor_wait) {
  for (const format::CallFlag flag :
       {format::call_failed, format::call_captured, format::call_nested, format::call_by_tool}) {
    const Script script = [flag](ScriptedProcess& process) {
      process.launch(1);
      process.call(CallKind::kernel_launch, "cuLaunchKernel", microsecond).flags = flag;
      process.call(CallKind::context_wait, "cuCtxSynchronize", microsecond).flags = flag;
    };
    BOOST_TEST(sizes_after(script) == Sizes{2});
  }
}

BOOST_AUTO_TEST_CASE(content_depends_on_the_work_and_not_on_handles_or_times) {
  const Signature content = content_of(launches(4, millisecond, 2), 1);
  BOOST_TEST(content_of(launches(4, 3 * millisecond, 2), 2) == content);
  BOOST_TEST(content_of(launches(4, millisecond, 4), 1) != content);
  BOOST_TEST(content_of(launches(5, millisecond, 2), 1) != content);
  const auto one = [](const Kernel& kernel) {
    return content_of([&](ScriptedProcess& process) { process.launch(1, kernel); }, 1);
  };
  BOOST_TEST(one({.name = "other"}) != one({}));
  BOOST_TEST(one({.blocks = 2}) != one({}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(operation_linking)

struct Linked {
  Run run = run_script(copy_overlap(), traced());
  Timeline& gpu = recorder_trace(run).timeline;
  std::optional<Trace> trace;
  std::vector<Burst> bursts;

  /// Returns what each instrument counts.
  GpuWork link() {
    bursts = find_bursts(trace.emplace(link_by_order(witness_trace(run).timeline, gpu)));
    return measure_run(run, scripted_command).gpu;
  }
};

BOOST_FIXTURE_TEST_CASE(order_ties_work_to_calls_whatever_the_clocks_say, Linked) {
  for (Operation& operation : gpu.operations) {
    operation.start += second;
    operation.end += second;
  }
  BOOST_TEST(link().recorded_launches == 20U);
  std::uint32_t correlation = 0;
  for (const Burst& burst : bursts) {
    for (const Submit& submit : burst.submits) {
      BOOST_TEST_REQUIRE(submit.operations.size() == 1U);
      BOOST_TEST(submit.operations[0]->correlation == ++correlation);
    }
  }
}

BOOST_FIXTURE_TEST_CASE(a_dropped_kernel_spoils_its_own_burst_only, Linked) {
  gpu.operations.erase(gpu.operations.begin());
  const GpuWork counts = link();
  BOOST_TEST(counts.witnessed_launches == 20U);
  BOOST_TEST(counts.recorded_launches == 19U);
  BOOST_TEST(!gpu_times_of(bursts.at(0), true).has_value());
  const GpuTimes next = gpu_times_of(bursts.at(1), true).value_or(GpuTimes{});
  BOOST_CHECK_CLOSE(next.kernel_time, 1.2 * millisecond, 1);
  BOOST_CHECK_CLOSE(next.hidden_copy_time, 0.9 * millisecond, 1);
  BOOST_TEST(!next.held_back_known);
}

BOOST_AUTO_TEST_CASE(a_graph_launch_takes_all_its_nodes) {
  Run run = run_script(in_steps(
      [](ScriptedProcess& process) { process.call(CallKind::graph_launch, "cuGraphLaunch", 10); },
      2));
  Timeline gpu;
  gpu.can_tell.correlation = true;
  gpu.operations = {{.correlation = 5, .in_graph = true},
                    {.correlation = 5, .kind = OperationKind::copy, .in_graph = true},
                    {.correlation = 9, .in_graph = true}};
  const Trace trace = link_by_order(witness_trace(run).timeline, gpu);
  const std::vector<Burst> bursts = find_bursts(trace);
  BOOST_TEST(bursts.at(0).submits.at(0).operations.size() == 2U);
  BOOST_TEST(bursts.at(1).submits.at(0).operations.size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(burst_matching)

struct Matched {
  Matched(const Script& baseline, const Script& profiled)
      : runs(ScriptedExperiment{.program = baseline, .profiled_program = profiled}.samples()),
        match(compare_arms(ScriptedExperiment{}.plan(), runs, 0).match) {}

  std::vector<Sample> runs;
  BurstMatch match;
};

Script one_then(const Script& first, const Script& next) {
  return [=](ScriptedProcess& process) {
    first(process);
    next(process);
  };
}

BOOST_AUTO_TEST_CASE(bursts_match_by_content_in_any_order) {
  const Matched matched(one_then(concurrent_kernels(), copy_overlap()),
                        one_then(copy_overlap(), concurrent_kernels()));
  BOOST_TEST(matched.match.covers_program);
  BOOST_TEST_REQUIRE(matched.match.bursts.size() == 2U);
  for (const MatchedBurst& burst : matched.match.bursts) {
    BOOST_CHECK_CLOSE(burst.repeats, 5.0, 1e-6);
    BOOST_TEST(burst.references.size() == 2U);
    BOOST_CHECK_CLOSE(burst.rounds.at(4).profiled.span, burst.span, 2);
  }
}

BOOST_AUTO_TEST_CASE(work_in_one_arm_alone_leaves_the_program_uncovered) {
  const Matched matched(concurrent_kernels(), one_then(concurrent_kernels(), copy_overlap()));
  BOOST_TEST(matched.match.bursts.size() == 1U);
  BOOST_TEST(!matched.match.covers_program);
}

BOOST_AUTO_TEST_CASE(the_same_work_cut_differently_is_matched_as_a_whole) {
  const Matched matched(in_steps(launches(2, millisecond, 1), 6),
                        in_steps(launches(3, millisecond, 1), 4));
  BOOST_TEST(matched.match.covers_program);
  BOOST_TEST_REQUIRE(matched.match.bursts.size() == 1U);
  BOOST_CHECK_CLOSE(span_of(all_bursts(matched.match)), 12.0 * millisecond, 2);
}

BOOST_AUTO_TEST_CASE(a_wait_for_one_context_leaves_anothers_work_outstanding) {
  const auto sizes_of = [](std::vector<HostCall> calls) {
    Timeline timeline;
    for (Nanoseconds time = 0; HostCall & call : calls) {
      call.begin = call.end = time += millisecond;
    }
    timeline.calls = std::move(calls);
    return transformed(find_bursts(Trace(timeline)),
                       [](const Burst& burst) { return burst.submits.size(); });
  };
  using Sizes = std::vector<std::size_t>;
  const HostCall first{.stream = format::legacy_stream, .kind = CallKind::kernel_launch};
  const HostCall other{
      .stream = format::legacy_stream, .kind = CallKind::kernel_launch, .context = 1};
  const HostCall wait{.kind = CallKind::context_wait};
  const HostCall other_wait{.kind = CallKind::context_wait, .context = 1};
  BOOST_TEST(sizes_of({first, other, wait, first, wait, other_wait, first, wait}) == (Sizes{3, 1}));
  const HostCall stream_wait{.stream = format::legacy_stream, .kind = CallKind::stream_wait};
  BOOST_TEST(sizes_of({other, first, stream_wait, first, wait, other_wait}) == (Sizes{3}));
  const HostCall record{
      .stream = format::every_stream, .subject = 9, .kind = CallKind::event_record};
  const HostCall event_wait{.subject = 9, .kind = CallKind::event_wait};
  BOOST_TEST(sizes_of({first, first, record, event_wait, first, wait}) == (Sizes{2, 1}));
}

BOOST_AUTO_TEST_CASE(ranges_that_never_end_nest_only_so_far) {
  Timeline timeline;
  for (Nanoseconds time = 1; time <= 20'000; ++time) {
    timeline.ranges.push_back({time, second, 1, timeline.names.intern(std::to_string(time))});
  }
  const Trace trace(timeline);
  const Places places(trace);
  const auto names = places.ranges_of({.begin = millisecond, .thread = 1});
  BOOST_TEST(names.size() == 64U);
  BOOST_TEST(*names.front() == "20000");
  BOOST_TEST(*names.back() == "1");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
