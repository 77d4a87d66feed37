// The record command, against the doubles of the driver and CUPTI.
#include "analysis/report/phrases.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(recording, SimulatedGpuWorkspace)

BOOST_AUTO_TEST_CASE(it_sums_up_the_timeline_and_report_repeats_that) {
  const Answer answer = ask({"record", "-o", "out", SIMULATED_PROGRAM, "copy-overlap", "3"});
  BOOST_TEST(answer["timeline"].at("kernels") == 12);
  BOOST_TEST(answer["timeline"].at("copies") == 12);
  BOOST_TEST(answer["timeline"].at("streams") == 4);
  BOOST_TEST(answer["warnings"] == Json::array());
  BOOST_TEST(ask({"report", "out"})["timeline"] == answer["timeline"]);
  check_refusal({"record", "-o", "out", SIMULATED_PROGRAM, "concurrent"}, "never overwritten");
}

BOOST_AUTO_TEST_CASE(the_mode_reaches_the_recorder) {
  const Answer answer = ask({"record", "--mode", "serial", SIMULATED_PROGRAM, "concurrent"});
  BOOST_TEST(answer["timeline"].at("peak_concurrent_kernels") == 1);
  check_refusal({"record", "--mode", "fast", "true"}, "unknown mode 'fast'");
}

BOOST_AUTO_TEST_CASE(the_programs_output_is_shown_but_kept_out_of_json) {
  CHECK_CONTAINS(invoke({"record", SIMULATED_PROGRAM, "concurrent"}).out, "step_ms=");
  const CommandResult json =
      invoke({"record", "--format", "json", SIMULATED_PROGRAM, "concurrent"});
  BOOST_TEST(Json::accept(json.out));
  CHECK_CONTAINS(json.err, "step_ms=");
}

BOOST_AUTO_TEST_CASE(a_program_without_gpu_work_has_no_figures) {
  const Answer answer = ask({"record", "true"});
  BOOST_TEST(answer["timeline"].at("kernels").is_null());
  CHECK_CONTAINS(answer["warnings"].dump(), "No GPU timeline");
}

BOOST_AUTO_TEST_CASE(a_container_runtime_is_warned_of_even_if_it_fails) {
  const std::string stand_in = script("docker", "exit $2");
  const std::string warning = text_of(container_warning({stand_in, "run"}));
  for (const char* command : {"record", "run"}) {
    CHECK_CONTAINS(invoke({command, stand_in, "run", "1"}).err, warning);
  }
  CHECK_CONTAINS(invoke({"record", "--format", "json", stand_in, "run", "0"}).out,
                 Json(warning).dump());
}

BOOST_AUTO_TEST_CASE(lost_records_are_reported) {
  variables["FAKE_CUPTI_DROP"] = "3";
  CHECK_CONTAINS(ask({"record", SIMULATED_PROGRAM, "concurrent"})["warnings"].dump(),
                 "lost 3 records");
}

BOOST_AUTO_TEST_CASE(a_failed_program_is_an_error_and_its_trace_is_kept) {
  const std::string failing = script("failing", "\"$1\" concurrent >/dev/null; exit 5");
  check_refusal({"record", "-o", "out", failing, SIMULATED_PROGRAM},
                "exits with status 5; what was recorded is in out");
  BOOST_TEST(ask({"report", "out"})["timeline"].at("kernels") == 4);
  check_refusal({"record", "--timeout", "0.1", "sleep", "600"},
                "does not finish before the timeout");
}

BOOST_AUTO_TEST_CASE(a_single_trace_cannot_pass_a_gate) {
  BOOST_TEST_REQUIRE(invoke({"record", "-o", "out", SIMULATED_PROGRAM, "concurrent"}).status == 0);
  BOOST_TEST(invoke({"report", "out", "--fail-on", "serialization"}).status == 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
