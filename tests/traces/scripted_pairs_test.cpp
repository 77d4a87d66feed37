// Pairs of made-up traces, for what the recorded pairs do not show.
#include "tests/traces/trace_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(scripted_pairs)

using enum FindingKind;

const Conditions in_turn{.kernels_take_turns = true};

Report compared_under(const Script& script, const Conditions& after) {
  return compared(trace_of(script), trace_of(script, after));
}

BOOST_AUTO_TEST_CASE(copies_that_take_turns_with_kernels) {
  const Report report = compared_under(copy_overlap(), {.copies_take_turns_with_kernels = true});
  BOOST_TEST(found_in(report) == "overlap-loss slowdown");
}

BOOST_AUTO_TEST_CASE(copies_that_block_while_launches_do_not) {
  const Report report = compared_under(copy_overlap(), {.copies_block = true});
  BOOST_TEST_REQUIRE(is_found(report, blocking_launch));
  BOOST_TEST(finding_of(report, blocking_launch).summary.starts_with("Asynchronous copies"));
}

BOOST_AUTO_TEST_CASE(a_slow_host_is_no_serialization) {
  const Report report = compared_under(short_kernels(), {.launch_cost = 40 * microsecond});
  BOOST_TEST(found_in(report) == "starvation launch-overhead slowdown");
  const Report without_calls =
      compared(altered(trace_of(short_kernels()), drop_calls),
               altered(trace_of(short_kernels(), {.launch_cost = 40 * microsecond}), drop_calls));
  BOOST_TEST(is_inconclusive(without_calls, serialization));
}

BOOST_AUTO_TEST_CASE(a_slow_call_beside_a_very_short_kernel_may_not_be_blocked) {
  const Report report =
      compared_under(in_steps(launches(20, 8 * microsecond, 1)), {.launches_block = true});
  BOOST_TEST(is_inconclusive(report, blocking_launch));
}

BOOST_AUTO_TEST_CASE(only_a_large_change_of_speed_is_found) {
  const Script lone_kernels = in_steps(launches(4, millisecond, 1));
  const Report small = compared_under(lone_kernels, {.kernel_stretch = 1.1});
  BOOST_TEST(found_in(small) == "");
  BOOST_TEST(is_inconclusive(small, kernel_time));
  BOOST_TEST(is_inconclusive(small, slowdown));
  BOOST_TEST(is_inconclusive(compared_under(lone_kernels, {.kernel_stretch = 1.01}), slowdown));

  const Report large = compared_under(lone_kernels, {.kernel_stretch = 2});
  BOOST_TEST(found_in(large) == "kernel-time slowdown");
  BOOST_CHECK_CLOSE(evidence_on(large, kernel_time, "time in lone kernels").ratio.value(), 2.0, 1);
}

BOOST_AUTO_TEST_CASE(communication_that_waits_for_a_peer_is_no_kernel_time) {
  const Script reduces =
      in_steps([](ScriptedProcess& process) { process.launch(1, {"ncclDevKernel_AllReduce"}); });
  BOOST_TEST(is_not_found(compared_under(reduces, {.kernel_stretch = 3}), kernel_time));
}

BOOST_AUTO_TEST_CASE(more_steps_of_the_same_work_are_no_change) {
  const auto steps = [](int count) { return in_steps(launches(4, 2 * millisecond, 4), count); };
  for (const auto& [few, many] : {std::pair(3, 12), {12, 3}, {1, 6}}) {
    const Report report = compared(trace_of(steps(few)), trace_of(steps(many)));
    BOOST_TEST(found_in(report) == "");
    BOOST_TEST(is_ruled_out(report, serialization));
    BOOST_TEST(mentions(report.warnings, "The traces differ in length"));
    BOOST_TEST(
        is_found(compared(trace_of(steps(few)), trace_of(steps(many), in_turn)), serialization));
  }
}

BOOST_AUTO_TEST_CASE(a_program_that_never_waits_is_compared_as_a_whole) {
  const ImportedTrace before = trace_of(launches(40, millisecond, 4));
  BOOST_TEST(found_in(compared(before, trace_of(launches(120, millisecond, 4)))) == "");
  BOOST_TEST(found_in(compared(before, trace_of(launches(120, millisecond, 4), in_turn))) ==
             "serialization");
}

BOOST_AUTO_TEST_CASE(other_template_arguments_are_other_work) {
  const auto of_type = [](const char* symbol, Nanoseconds duration) {
    return trace_of(in_steps([=](auto& process) { process.launch(1, {symbol, duration}); }));
  };
  const Report report =
      compared(of_type("_Z4gemmIfEvv", millisecond), of_type("_Z4gemmIdEvv", 4 * millisecond));
  BOOST_TEST(found_in(report) == "");
  BOOST_TEST(mentions(report.warnings, "The traces are not of the same work"));
}

BOOST_AUTO_TEST_CASE(another_gpu_leaves_only_what_calls_show) {
  const auto on_another_gpu = [](const Conditions& conditions) {
    ImportedTrace after = trace_of(concurrent_kernels(), conditions);
    after.gpu = "Smaller GPU";
    return compared(trace_of(concurrent_kernels()), std::move(after));
  };
  const Report smaller = on_another_gpu({.kernel_stretch = 3, .kernels_take_turns = true});
  BOOST_TEST(found_in(smaller) == "");
  BOOST_TEST(is_inconclusive(smaller, serialization));
  BOOST_TEST(mentions(smaller.warnings, "The GPUs differ"));
  BOOST_TEST(found_in(on_another_gpu({.launches_block = true})) == "serialization blocking-launch");
  // A faster GPU hides the time that is lost.
  BOOST_TEST(is_inconclusive(on_another_gpu({.kernel_stretch = 0.2, .kernels_take_turns = true}),
                             serialization));
}

BOOST_AUTO_TEST_CASE(launches_whose_kernels_both_traces_lack_are_not_cleared) {
  const ImportedTrace cut = altered(trace_of(in_steps(launches(4, millisecond, 4), 20)),
                                    [](Timeline& timeline) { timeline.operations.resize(40); });
  const Report report = compared(cut, cut);
  BOOST_TEST(is_inconclusive(report, serialization));
  BOOST_TEST(is_inconclusive(report, work_change));
}

BOOST_AUTO_TEST_CASE(clocks_that_disagree_make_no_finding) {
  const ImportedTrace sound = trace_of(short_kernels());
  const Report report = compared(sound, altered(sound, skew_clocks));
  BOOST_TEST(found_in(report) == "");
  BOOST_TEST(mentions(report.warnings, "AFTER: The trace has 1200 GPU operations placed before"));
}

BOOST_AUTO_TEST_CASE(lost_kernels_make_no_finding_and_clear_nothing) {
  const ImportedTrace whole = trace_of(concurrent_kernels());
  const Report report = compared(whole, altered(whole, [](Timeline& timeline) {
                                   std::erase_if(timeline.operations,
                                                 [](auto& kernel) { return kernel.stream != 1; });
                                 }));
  BOOST_TEST(found_in(report) == "");
  BOOST_TEST(is_inconclusive(report, serialization));
  BOOST_TEST(mentions(report.warnings, "15 launch calls without a kernel"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
