// What a tracer adds to the GPU's work, and what its profile cannot tell.
#include <boost/test/unit_test.hpp>

#include "analysis/model/thresholds.hpp"
#include "analysis/replay/untraced_times.hpp"
#include "tests/correction/scripted_pair.hpp"

namespace cuperturb::testing {
namespace {

Script bursts_of(Nanoseconds duration) {
  return repeated(3, [=](ScriptedProcess& process) {
    repeated(20, [=](auto& each) { each.launch(1, {.duration = duration}); })(process);
    process.wait_for_all();
  });
}

std::vector<Nanoseconds> starts_of(const std::vector<Operation>& nodes) {
  const auto work = transformed(nodes, [](const Operation& node) { return &node; });
  return transformed(untraced_times(work, {}), &Window::begin);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tracer)

BOOST_AUTO_TEST_CASE(gaps_within_a_graph_are_closed) {
  const Nanoseconds gap = thresholds.plain_handover_latency;
  const std::vector<Nanoseconds> expected{0, 10'000 + gap, 10'000 + gap, 50'000 + 2 * gap};
  BOOST_TEST(
      starts_of({{.start = 100'000, .end = 110'000, .stream = 1, .in_graph = true},
                 {.start = 150'000, .end = 190'000, .stream = 1, .in_graph = true},
                 {.start = 160'000, .end = 170'000, .stream = 2, .in_graph = true},
                 {.start = 300'000, .end = 310'000, .stream = 1, .in_graph = true}}) == expected,
      boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(what_tracing_adds_to_a_node_comes_out_of_the_gap_before_it) {
  const Nanoseconds added = thresholds.node_addition;
  const std::vector<Nanoseconds> expected{0, 2400 - added, 4400 - added};
  BOOST_TEST(starts_of({{.start = 0, .end = 2000, .in_graph = true},
                        {.start = 2400, .end = 4400, .in_graph = true},
                        {.start = 4401, .end = 6000, .in_graph = true}}) == expected,
             boost::test_tools::per_element());
  BOOST_TEST(starts_of({{.start = 0, .end = 2000}, {.start = 2400, .end = 4400}}).at(1) == 2400);
}

BOOST_AUTO_TEST_CASE(nodes_that_overlap_on_a_stream_keep_their_distance) {
  BOOST_TEST(starts_of({{.start = 1000, .end = 9000, .in_graph = true},
                        {.start = 6000, .end = 12'000, .in_graph = true}})
                 .at(1) == 5000);
}

BOOST_AUTO_TEST_CASE(only_kernels_of_a_serial_trace_are_shortened) {
  Timeline profile;
  BOOST_TEST(untraced_length({.end = 9000}, profile) == 9000);
  profile.is_serial = true;
  BOOST_TEST(untraced_length({.end = 9000}, profile) == 9000 - thresholds.serial_addition);
  BOOST_TEST(untraced_length({.end = 9000, .kind = OperationKind::copy}, profile) == 9000);
  BOOST_TEST(untraced_length({.end = 1000}, profile) == 250);
}

BOOST_AUTO_TEST_CASE(the_serial_addition_is_taken_out_of_the_replay_and_of_the_file) {
  constexpr Nanoseconds length = 30 * microsecond;
  ScriptedPair pair(bursts_of(length + thresholds.serial_addition), {}, bursts_of(length));
  BOOST_TEST(!pair.correction().is_trusted());
  recorder_trace(pair.profiled).timeline.is_serial = true;
  const Correction correction = pair.correction();
  BOOST_TEST(correction.is_trusted());
  BOOST_TEST(correction.limits.lengthens_kernels());
  for (const Operation& work : pair.profile.gpu()->operations) {
    BOOST_TEST(correction.clock.on_stream(work.stream, {work.start, work.end}).length() == length);
  }
}

BOOST_AUTO_TEST_CASE(a_serial_trace_without_its_nodes_is_refused_though_no_wait_shows_it) {
  const Script step = [](ScriptedProcess& process) {
    process.launch_graph(1, {{}, {}});
    process.compute(100 * millisecond);
    process.wait_for_all();
  };
  ScriptedPair pair(repeated(3, step), {});
  BOOST_TEST(pair.correction().is_trusted());
  Timeline& traced = recorder_trace(pair.profiled).timeline;
  traced.is_serial = true;
  traced.untimed_operations = 30;
  BOOST_TEST(pair.correction().errors.is_within_bound());
  BOOST_TEST(!pair.correction().is_trusted());
}

BOOST_AUTO_TEST_CASE(short_kernels_are_told_from_long_ones) {
  const ProfileLimits brief = ScriptedPair(bursts_of(10 * microsecond), {}).correction().limits;
  BOOST_TEST(brief.has_short_kernels());
  BOOST_CHECK_CLOSE(brief.edge_share, 0.2, 1);
  BOOST_TEST(
      !ScriptedPair(bursts_of(100 * microsecond), {}).correction().limits.has_short_kernels());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
