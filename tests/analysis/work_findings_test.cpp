// kernel-time and work-change.
#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(work_findings)

using enum FindingKind;

const Script lone_kernels = in_steps(launches(4, 2 * millisecond, 1));
const Conditions stretching{.kernel_stretch = 1.5};

/// As many steps as fit into a fixed time, of which up to `spread` more fit by chance.
Script time_boxed(int steps, int spread) {
  return [=](ScriptedProcess& process) {
    const int fitting = steps + process.pick(spread + 1);
    for (int step = 0; step < fitting; ++step) {
      process.launch(1, roomy(1 * millisecond));
      process.wait_for_all();
      process.compute(100 * millisecond / fitting - 1 * millisecond);
    }
  };
}

BOOST_AUTO_TEST_CASE(longer_kernels_are_measured_from_a_timeline) {
  const Report report = ScriptedExperiment{lone_kernels, traced(stretching)}.report();
  BOOST_TEST_REQUIRE(is_found(report, kernel_time));
  const Finding& finding = finding_of(report, kernel_time);
  BOOST_TEST(finding.evidence.at(0).source == "recorder");
  BOOST_CHECK_CLOSE(finding.evidence.at(0).ratio.value_or(0), 1.5, 2);
  BOOST_CHECK_CLOSE(finding.program_cost.value_or(0), 0.5, 4);
  BOOST_TEST(finding.place.kernel == "spin");
  BOOST_TEST(is_ruled_out(report, work_change));
}

BOOST_AUTO_TEST_CASE(longer_kernels_are_inferred_from_longer_waits) {
  const Report report = ScriptedExperiment{lone_kernels, stretching}.report();
  BOOST_TEST_REQUIRE(is_found(report, kernel_time));
  BOOST_TEST(finding_of(report, kernel_time).evidence.at(0).source == "inferred");
}

BOOST_AUTO_TEST_CASE(unchanged_kernels_are_cleared) {
  BOOST_TEST(is_ruled_out(ScriptedExperiment{lone_kernels, traced()}.report(), kernel_time));
  BOOST_TEST(is_ruled_out(ScriptedExperiment{lone_kernels}.report(), kernel_time));
}

BOOST_AUTO_TEST_CASE(serialized_kernels_are_not_longer) {
  const ScriptedExperiment experiment{concurrent_kernels(), {.kernels_take_turns = true}};
  BOOST_TEST(is_not_applicable(experiment.report(), kernel_time));
}

BOOST_AUTO_TEST_CASE(dear_launches_are_not_longer_kernels) {
  const Conditions slow_launches{.launch_cost = 3 * millisecond};
  BOOST_TEST(
      is_ruled_out(ScriptedExperiment{lone_kernels, traced(slow_launches)}.report(), kernel_time));
  BOOST_TEST(is_not_found(ScriptedExperiment{lone_kernels, slow_launches}.report(), kernel_time));
}

BOOST_AUTO_TEST_CASE(blocked_launches_or_a_lost_reference_hide_where_the_time_goes) {
  const Conditions blocking{.kernel_stretch = 1.5, .launches_block = true};
  BOOST_TEST(is_inconclusive(ScriptedExperiment{lone_kernels, blocking}.report(), kernel_time));
  const ScriptedExperiment unreferenced{lone_kernels, stretching, lose_reference};
  BOOST_TEST(is_inconclusive(unreferenced.report(), kernel_time));
}

BOOST_AUTO_TEST_CASE(noise_is_not_taken_for_longer_kernels_and_does_not_clear_them) {
  const Conditions noisy{.jitter = 0.2};
  const Conditions noisy_and_longer{.kernel_stretch = 1.5, .jitter = 0.2};
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    const auto under = [&](const Conditions& profiled) {
      return ScriptedExperiment{lone_kernels, profiled, {}, {}, noisy, 20, seed}.report();
    };
    BOOST_TEST(is_not_found(under(noisy), kernel_time));
    BOOST_TEST(is_not_found(under(traced(noisy)), kernel_time));
    BOOST_TEST(is_found(under(noisy_and_longer), kernel_time));
  }
}

BOOST_AUTO_TEST_CASE(another_kernel_shape_or_count_is_a_change_of_work) {
  for (const Kernel& other : {Kernel{.name = "fallback"}, Kernel{.blocks = 2}}) {
    const Script changed = [&other](ScriptedProcess& process) {
      lone_kernels(process);
      process.launch(1, other);
      process.wait_for_all();
    };
    const Report report = ScriptedExperiment{lone_kernels, {}, {}, changed}.report();
    BOOST_TEST_REQUIRE(is_found(report, work_change));
    BOOST_TEST(finding_of(report, work_change).place.kernel == other.name);
    BOOST_TEST(contains(finding_of(report, work_change).summary, "1 time instead of 0"));
  }
}

BOOST_AUTO_TEST_CASE(a_profiler_that_stops_all_gpu_work_changes_the_work) {
  BOOST_TEST(is_found(ScriptedExperiment{lone_kernels, {}, {}, host_only()}.report(), work_change));
}

BOOST_AUTO_TEST_CASE(a_change_in_few_rounds_asks_for_more) {
  const Report report = ScriptedExperiment{lone_kernels, {}, {}, host_only(), {}, 3}.report();
  BOOST_TEST(is_inconclusive(report, work_change));
  BOOST_TEST(finding_of(report, work_change).needs_more_rounds);
}

BOOST_AUTO_TEST_CASE(lost_records_are_no_change_of_work) {
  const ScriptedExperiment experiment{lone_kernels, {}, lose_witness_records, time_boxed(5, 0)};
  BOOST_TEST(is_inconclusive(experiment.report(), work_change));
}

BOOST_AUTO_TEST_CASE(work_that_varies_by_itself_blames_no_profiler) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const ScriptedExperiment experiment{.program = time_boxed(5, 1), .seed = seed};
    BOOST_TEST(is_inconclusive(experiment.report(), work_change));
  }
}

BOOST_AUTO_TEST_CASE(a_time_boxed_program_that_gets_less_done_is_never_clean) {
  const Report steady = ScriptedExperiment{time_boxed(40, 0), {}, {}, time_boxed(20, 0)}.report();
  BOOST_TEST_REQUIRE(is_found(steady, work_change));
  BOOST_TEST(finding_of(steady, work_change).evidence.at(0).profiled.value_or(0) == 20);

  const Report varying = ScriptedExperiment{time_boxed(40, 3), {}, {}, time_boxed(20, 3)}.report();
  const Status status = finding_of(varying, work_change).status;
  BOOST_TEST((status == Status::found || status == Status::inconclusive));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
