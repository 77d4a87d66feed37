// Traces that have each graph as one piece of work, as nsys records them by default.
#include "tests/traces/trace_checks.hpp"

namespace cuperturb::testing {
namespace {

/// Each step launches a graph of four kernels side by side, and one kernel after it.
Script graph_job(const char* last_kernel = "sample") {
  return in_steps(
      [last_kernel](ScriptedProcess& process) {
        process.launch_graph(1, std::vector<Kernel>(4, {"layer", 400 * microsecond}));
        process.launch(1, {last_kernel, 5 * microsecond});
      },
      60);
}

void close_graphs(Timeline& timeline) {
  std::vector<Operation> closed;
  for (Operation work : timeline.operations) {
    if (work.in_graph && !closed.empty() && closed.back().correlation == work.correlation) {
      closed.back().end = std::max(closed.back().end, work.end);
      continue;
    }
    work.kind = std::exchange(work.in_graph, false) ? OperationKind::graph : work.kind;
    closed.push_back(work);
  }
  timeline.operations = std::move(closed);
}

ImportedTrace whole(const Conditions& conditions = {}, const Script& script = graph_job()) {
  return altered(trace_of(script, conditions), close_graphs);
}

void check_inside_is_open(const Report& report) {
  using enum FindingKind;
  for (const FindingKind kind : {serialization, overlap_loss, kernel_time, work_change}) {
    BOOST_TEST(is_inconclusive(report, kind));
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(whole_graphs)

BOOST_AUTO_TEST_CASE(a_longer_step_is_found_and_nothing_inside_the_graph_is_cleared) {
  const Report report = compared(whole(), whole({.kernels_take_turns = true}));
  BOOST_TEST(found_in(report) == "slowdown");
  BOOST_CHECK_CLOSE(evidence_on(report, FindingKind::slowdown, "step").ratio.value(), 3.9, 3);
  BOOST_TEST(is_ruled_out(report, FindingKind::launch_overhead));
  check_inside_is_open(report);
  BOOST_TEST(found_in(compared(whole({.kernels_take_turns = true}), whole())) == "speedup");
}

BOOST_AUTO_TEST_CASE(equal_traces_blame_nothing) {
  const Report report = compared(whole(), whole());
  BOOST_TEST(found_in(report) == "");
  BOOST_TEST(is_ruled_out(report, FindingKind::starvation));
  check_inside_is_open(report);
}

BOOST_AUTO_TEST_CASE(the_cost_of_tracing_nodes_is_no_other_work_and_no_lost_overlap) {
  const Conditions costly{.launch_cost = 600 * microsecond};
  for (const Report& report : {compared(whole(), trace_of(graph_job(), costly)),
                               compared(trace_of(graph_job()), whole(costly))}) {
    BOOST_TEST(found_in(report) == "starvation launch-overhead slowdown");
    check_inside_is_open(report);
  }
}

BOOST_AUTO_TEST_CASE(other_kernels_around_the_graph_are_other_work) {
  const Report report = compared(whole(), whole({.kernel_stretch = 3}, graph_job("update")));
  BOOST_TEST(report.is_of_other_work);
  BOOST_TEST(found_in(report) == "");
}

BOOST_AUTO_TEST_CASE(graphs_without_any_record_are_neither_cleared_nor_idle_time) {
  const auto lost = [](const Conditions& conditions) {
    return altered(trace_of(graph_job(), conditions), [](Timeline& timeline) {
      std::erase_if(timeline.operations, [](const Operation& work) { return work.in_graph; });
    });
  };
  for (const ImportedTrace& before : {lost({}), whole()}) {
    const Report report = compared(before, lost({.kernels_take_turns = true}));
    BOOST_TEST(found_in(report) == "slowdown");
    check_inside_is_open(report);
  }
  BOOST_TEST(!reported(lost({})).timeline.value().gpu_busy_ns.has_value());
  BOOST_TEST(reported(whole()).timeline.value().gpu_busy_ns.has_value());
}

BOOST_AUTO_TEST_CASE(one_trace_says_that_its_overlap_is_that_outside_the_graphs) {
  BOOST_TEST(reported(whole()).traces.at(0).hides_graphs);
  BOOST_TEST(!reported(trace_of(graph_job())).traces.at(0).hides_graphs);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
