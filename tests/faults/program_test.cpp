// Whatever the program or CUPTI does, the program behaves as it would alone, what was written can
// be read, and a loss is reported.
#include <set>
#include <sstream>

#include "analysis/measure/program.hpp"
#include "analysis/report/phrases.hpp"
#include "tests/faults/observed_run.hpp"

namespace cuperturb::testing {

using namespace faulty_program;

namespace {

std::set<std::string> functions_of_the_cupti_double() {
  std::istringstream words(run_command({NM, "--dynamic", "--defined-only", FAKE_CUPTI}).out);
  std::set<std::string> names;
  for (std::string word; words >> word;) {
    if (word.starts_with("cupti")) {
      names.insert(word);
    }
  }
  return names;
}

void check_nothing_is_lost(const std::string& scenario, std::size_t further_launches) {
  ObservedRun run;
  run.play(scenario, {std::string(environment::recorder_mode) + "=kernels"});
  BOOST_TEST(run.result.status == 0);
  BOOST_TEST(run.witnessed_launches() == first_launches + further_launches);
  BOOST_TEST(run.recorded_kernels() == first_launches + further_launches);
  for (const ProcessTrace& trace : run.traces) {
    for (const Message& warning : trace_warnings(trace, false)) {
      BOOST_ERROR(text_of(warning));
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(program_faults)

BOOST_AUTO_TEST_CASE(a_sudden_end_keeps_every_call_and_the_recorders_loss_is_reported) {
  for (const char* const ending : {"abort", "kill", "exec"}) {
    BOOST_TEST_CONTEXT(ending) {
      ObservedRun run;
      run.play(ending);
      BOOST_TEST(run.witnessed_launches() == first_launches);
      CHECK_CONTAINS(run.reported_warnings(), "recorder's trace of faulty_program is cut short");
    }
  }
}

BOOST_FIXTURE_TEST_CASE(an_exit_without_handlers_loses_nothing, ObservedRun) {
  play("_exit");
  BOOST_TEST(recorded_kernels() == first_launches);
  BOOST_TEST(reported_warnings().find("cut short") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(the_witness_keeps_the_exit_status) {
  const std::map<std::string, int> statuses{{"return", 0},
                                            {"no-such-scenario", EXIT_FAILURE},
                                            {"exit", failure_status},
                                            {"_exit", failure_status}};
  for (const auto& [ending, status] : statuses) {
    ObservedRun run;
    run.play(ending);
    BOOST_TEST(run.witness_header().exit_status == status, ending);
  }
}

BOOST_FIXTURE_TEST_CASE(threads_may_still_launch_at_exit, ObservedRun) {
  play("exit-while-launching");
  BOOST_TEST(result.status == failure_status);
  BOOST_TEST(witnessed_launches() >= (1 + busy_threads) * first_launches);
  BOOST_TEST(recorded_kernels() >= (1 + busy_threads) * first_launches);
}

BOOST_AUTO_TEST_CASE(all_descriptors_are_closed_and_reused) {
  check_nothing_is_lost("close-descriptors", many_launches);
}

BOOST_AUTO_TEST_CASE(a_descriptor_is_reused_while_the_trace_grows) {
  check_nothing_is_lost("take-descriptor", many_launches);
}

BOOST_AUTO_TEST_CASE(the_directory_changes) {
  check_nothing_is_lost("change-directory", many_launches);
}

BOOST_AUTO_TEST_CASE(a_thousand_threads_launch) {
  check_nothing_is_lost("many-threads", many_threads);
}

BOOST_AUTO_TEST_CASE(threads_claim_small_and_large_chunks_in_turn) {
  check_nothing_is_lost("busy-threads", busy_threads * many_launches);
}

BOOST_AUTO_TEST_CASE(cupti_fails_at_any_call) {
  const std::set<std::string> functions = functions_of_the_cupti_double();
  BOOST_TEST(functions.contains("cuptiActivityFlushAll"));
  for (const std::string& function : functions) {
    for (const char* const from_call : {":1", ":2", ":20"}) {
      BOOST_TEST_CONTEXT(function << from_call) {
        ObservedRun run;
        run.play("exit", {"FAKE_CUPTI_FAIL=" + function + from_call});
        BOOST_TEST(run.witnessed_launches() == first_launches);
        const bool is_reported = has_gaps(run.first(format::Source::recorder));
        BOOST_TEST((is_reported || run.recorded_kernels() == first_launches));
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
