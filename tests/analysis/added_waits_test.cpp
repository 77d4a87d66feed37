// A tool that makes the program wait around each kernel.
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(added_waits)

namespace {

Script four_streams(int steps, int kernels_between_waits) {
  return [=](ScriptedProcess& process) {
    for (int launch = 1; launch <= 4 * steps; ++launch) {
      process.launch(1 + launch % 4);
      if (launch % kernels_between_waits == 0) {
        process.wait_for_all();
      }
    }
  };
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_wait_after_each_kernel_is_serialization_and_is_named) {
  for (const int steps : {3, 40}) {
    BOOST_TEST_INFO_SCOPE(steps << " steps");
    const Report report = ScriptedExperiment{.program = four_streams(steps, 4),
                                             .profiled_program = four_streams(steps, 1)}
                              .report();
    BOOST_TEST_REQUIRE(is_found(report, FindingKind::serialization));
    const std::string summary = finding_of(report, FindingKind::serialization).summary;
    BOOST_TEST(summary.find("calls cuCtxSynchronize " + std::to_string(4 * steps) + " times") !=
                   std::string::npos,
               summary);
    BOOST_TEST(!is_found(report, FindingKind::kernel_time));
    BOOST_TEST(!is_found(report, FindingKind::launch_overhead));
  }
}

BOOST_AUTO_TEST_CASE(waits_that_leave_some_overlap_do_not_clear_the_tool) {
  const Report report =
      ScriptedExperiment{.program = four_streams(40, 4), .profiled_program = four_streams(40, 2)}
          .report();
  BOOST_TEST(!is_ruled_out(report, FindingKind::serialization));
  BOOST_TEST(is_found(report, FindingKind::slowdown));
}

BOOST_AUTO_TEST_CASE(waits_between_steps_that_were_there_anyway_are_harmless) {
  const Script waiting_twice = [](ScriptedProcess& process) {
    for (int step = 0; step < 40; ++step) {
      four_streams(1, 4)(process);
      for (int wait = 0; wait < 4; ++wait) {
        process.wait_for_all();
      }
    }
  };
  const Report report =
      ScriptedExperiment{.program = four_streams(40, 4), .profiled_program = waiting_twice}
          .report();
  BOOST_TEST(!is_found(report, FindingKind::serialization));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
