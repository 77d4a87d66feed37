#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(affinity_finding)

using enum FindingKind;

Report when_profiler_first(const Script& step) {
  const Script profiled = [&step](ScriptedProcess& process) {
    step(process);
    process.switch_to(scripted_pid);
    host_only()(process);
  };
  return ScriptedExperiment{.program = host_only(), .profiled_program = profiled}.report();
}

BOOST_AUTO_TEST_CASE(a_wrapper_that_pins_is_named) {
  const Report report = ScriptedExperiment{host_only(), {.pinned_to = "0"}}.report();
  BOOST_TEST(is_found(report, affinity));
  BOOST_TEST(finding_of(report, affinity).summary ==
             "taskset gives the main thread of app CPU 0 instead of 0-15, from the start.");
}

BOOST_AUTO_TEST_CASE(a_mask_narrowed_for_a_moment_is_found) {
  const Report report = when_profiler_first([](ScriptedProcess& process) {
    process.set_affinity("3", "libtool.so");
    process.compute(50 * microsecond);
    process.set_affinity(all_scripted_cpus, "libtool.so");
  });
  BOOST_TEST(is_found(report, affinity));
  BOOST_TEST(finding_of(report, affinity).summary.starts_with("libtool.so gives"));
}

BOOST_AUTO_TEST_CASE(a_profiler_may_pin_its_own_thread) {
  const Report report = when_profiler_first([](ScriptedProcess& process) {
    process.switch_to(process.start_thread("libtool.so"));
    process.set_affinity("15", "libtool.so");
  });
  BOOST_TEST(is_ruled_out(report, affinity));
}

BOOST_AUTO_TEST_CASE(threads_are_compared_by_role_although_their_ids_shift) {
  const Script program = [](ScriptedProcess& process) {
    process.switch_to(process.start_thread("libgomp.so.1"));
    process.set_affinity("2", "libgomp.so.1");
    host_only()(process);
  };
  const Script with_one_more = [&program](ScriptedProcess& process) {
    process.start_thread("libtool.so");
    program(process);
  };
  BOOST_TEST(is_ruled_out(
      ScriptedExperiment{.program = program, .profiled_program = with_one_more}.report(),
      affinity));
}

BOOST_AUTO_TEST_CASE(a_program_that_pins_itself_wherever_it_runs_blames_no_profiler) {
  const Script program = [](ScriptedProcess& process) {
    process.set_affinity(std::to_string(process.pick(16)), "app");
    host_only()(process);
  };
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    BOOST_TEST(
        is_not_found(ScriptedExperiment{.program = program, .seed = seed}.report(), affinity));
  }
}

BOOST_AUTO_TEST_CASE(sampled_masks_can_show_a_change_but_not_rule_one_out) {
  BOOST_TEST(is_found(ScriptedExperiment{host_only(), {.pinned_to = "0"}, lose_witness}.report(),
                      affinity));
  BOOST_TEST(is_inconclusive(ScriptedExperiment{host_only(), {}, lose_witness}.report(), affinity));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
