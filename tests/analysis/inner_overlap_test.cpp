// Serialization where overlap is not one thread's streams: graphs, dependent launches, threads.
#include <algorithm>

#include "analysis/measure/bursts.hpp"
#include "analysis/measure/gpu_work.hpp"
#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(inner_overlap)

using enum FindingKind;

const Conditions serializing{.kernels_take_turns = true};

const Script graph_replay =
    in_steps([](ScriptedProcess& process) { process.launch_graph(1, std::vector<Kernel>(4)); });

const Script dependent_launches = in_steps([](ScriptedProcess& process) {
  for (int launch = 0; launch < 9; ++launch) {
    process.launch(1, {.head_start = 1 * millisecond});
  }
});

/// Four threads launch five kernels each, on a stream of their own.
void thread_for_each_stream(ScriptedProcess& process) {
  std::vector<std::uint32_t> threads{scripted_pid};
  while (threads.size() < 4) {
    threads.push_back(process.start_thread("app"));
  }
  for (Stream launch = 0; launch < 20; ++launch) {
    process.switch_to(threads[launch % 4]);
    process.launch(1 + launch % 4);
  }
  for (Stream stream = 1; stream <= 4; ++stream) {
    process.switch_to(threads[stream - 1]);
    process.wait_for_stream(stream);
  }
}

void check_serialized(const ScriptedExperiment& experiment, const std::string& subject,
                      double kernels_at_once) {
  const Report report = experiment.report();
  BOOST_TEST_REQUIRE(is_found(report, serialization));
  const Finding& finding = finding_of(report, serialization);
  BOOST_TEST(contains(finding.summary, subject), finding.summary);
  BOOST_CHECK_CLOSE(finding.evidence.at(0).baseline.value_or(0), kernels_at_once, 3);
  BOOST_CHECK_CLOSE(finding.evidence.at(0).profiled.value_or(0), 1.0, 3);
  BOOST_TEST(is_not_found(report, kernel_time));
}

BOOST_AUTO_TEST_CASE(a_serialized_graph_is_found_by_the_canary_or_the_timeline) {
  check_serialized({graph_replay, serializing}, "inside a graph launch", 4);
  check_serialized({graph_replay, traced(serializing), lose_canaries}, "inside a graph launch", 4);
  BOOST_TEST(is_ruled_out(ScriptedExperiment{graph_replay, traced()}.report(), serialization));
}

BOOST_AUTO_TEST_CASE(a_dear_graph_launch_is_no_serialization) {
  const ScriptedExperiment experiment{graph_replay, traced({.launch_cost = 2 * millisecond})};
  BOOST_TEST(is_ruled_out(experiment.report(), serialization));
}

BOOST_AUTO_TEST_CASE(a_graph_with_untimed_nodes_is_not_cleared) {
  for (const Role damaged : {Role::reference, Role::profiled}) {
    const auto keep_one_branch = [damaged](const Arm& arm, Run& run) {
      lose_canaries(arm, run);
      if (arm.role == damaged) {
        Timeline& timeline = recorder_trace(run).timeline;
        const Stream kept = timeline.operations.front().stream;
        timeline.untimed_operations =
            std::erase_if(timeline.operations, [kept](auto& node) { return node.stream != kept; });
      }
    };
    const ScriptedExperiment experiment{graph_replay, traced(serializing), keep_one_branch};
    BOOST_TEST(is_inconclusive(experiment.report(), serialization));
  }
}

BOOST_AUTO_TEST_CASE(serialized_dependent_launches_are_found_by_the_canary_or_the_timeline) {
  const Conditions waiting{.dependent_launches_wait = true};
  check_serialized({dependent_launches, serializing}, "Dependent launches", 1.8);
  check_serialized({dependent_launches, traced(waiting)}, "Dependent launches", 1.8);
  BOOST_TEST(
      is_ruled_out(ScriptedExperiment{dependent_launches, traced()}.report(), serialization));
  // The canary passes, but it makes no dependent launch.
  BOOST_TEST(
      is_inconclusive(ScriptedExperiment{dependent_launches, waiting}.report(), serialization));
}

BOOST_AUTO_TEST_CASE(blocked_launches_of_separate_threads_still_overlap) {
  const Conditions blocking{.launches_block = true};
  for (const Conditions& profiled : {blocking, traced(blocking)}) {
    const Report report = ScriptedExperiment{thread_for_each_stream, profiled}.report();
    BOOST_TEST(is_found(report, blocking_launch));
    BOOST_TEST(is_ruled_out(report, serialization));
  }
}

BOOST_AUTO_TEST_CASE(blocked_launches_of_separate_threads_can_also_take_turns) {
  const Conditions both{.kernels_take_turns = true, .launches_block = true};
  check_serialized({thread_for_each_stream, both}, "different streams", 4);
}

BOOST_AUTO_TEST_CASE(overlap_in_a_warm_up_alone_is_no_serialization) {
  const Script program = [](ScriptedProcess& process) {
    in_steps(launches(4, 200 * microsecond, 4), 1)(process);
    in_steps(launches(1, 10 * millisecond, 1))(process);
  };
  BOOST_TEST(is_not_applicable(ScriptedExperiment{program, serializing}.report(), serialization));
}

BOOST_AUTO_TEST_CASE(ids_that_two_threads_swapped_are_dealt_back_to_their_streams) {
  Run run = run_script(thread_for_each_stream, traced());
  std::vector<Operation>& operations = recorder_trace(run).timeline.operations;
  BOOST_TEST_REQUIRE(operations[5].stream != operations[6].stream);
  std::swap(operations[5].correlation, operations[6].correlation);

  const Trace trace = link_by_order(witness_trace(run).timeline, recorder_trace(run).timeline);
  const std::vector<Burst> bursts = find_bursts(trace);
  BOOST_TEST_REQUIRE(bursts.at(0).submits.size() == 20U);
  std::map<Stream, Nanoseconds> last_start;
  for (const Submit& submit : bursts.at(0).submits) {
    BOOST_TEST_REQUIRE(!submit.operations.empty());
    const Operation& kernel = *submit.operations.front();
    BOOST_TEST(kernel.stream == 1 + submit.call->thread - scripted_pid);
    BOOST_TEST(std::exchange(last_start[kernel.stream], kernel.start) < kernel.start);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
