// The whole chain, from the injected libraries to the verdicts, against the doubles.
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(simulated_gpu, SimulatedGpuWorkspace)

namespace {

constexpr const char* serial_kernels = "env FAKE_DRIVER_SERIALIZE=kernels";
constexpr const char* serial_events = "env FAKE_DRIVER_SERIALIZE=events";

Words experiment_on(const char* scenario, const Words& profilers) {
  // The effects are 60% or more. A wide threshold keeps a busy machine from prolonging the test.
  Words arguments{"run", "--threshold", "25", "-o", "out"};
  for (const std::string& profiler : profilers) {
    arguments.insert(arguments.end(), {"-p", profiler});
  }
  arguments.insert(arguments.end(), {SIMULATED_PROGRAM, scenario, "9"});
  return arguments;
}

/// Of the kinds that do not rest on timing alone, `expected` are found and the others cleared.
/// Without the profiler's own timeline, a busy machine may leave a loss of overlap open.
void check_verdicts(const Answer& answer, const std::string& profiler,
                    const std::string& expected) {
  BOOST_TEST_INFO_SCOPE("under " << profiler);
  const bool has_timeline = profiler.starts_with("cupti");
  for (const char* kind : {"serialization", "overlap-loss", "blocking-launch", "hang", "crash"}) {
    const std::string status = answer.status(kind, profiler);
    if (contains(expected, kind)) {
      BOOST_TEST(status == "found");
    } else if (!has_timeline && contains("serialization overlap-loss", kind)) {
      BOOST_TEST(status != "found");
    } else {
      BOOST_TEST((status == "ruled-out" || status == "not-applicable"));
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(serialization_is_told_from_blocking_and_from_innocence) {
  const Answer answer = ask(experiment_on(
      "concurrent", {"cupti-serial", serial_kernels, "launch-blocking", "cupti", "none"}));
  check_verdicts(answer, "cupti-serial", "serialization");
  check_verdicts(answer, serial_kernels, "serialization");
  check_verdicts(answer, "launch-blocking", "serialization blocking-launch");
  check_verdicts(answer, "cupti", "");
  check_verdicts(answer, "none", "");
  BOOST_TEST(answer["experiment"].at("gpu") == "Simulated GPU");

  const std::string text = invoke({"report", "out"}).out;
  BOOST_TEST(text.starts_with("cupti-serial serializes your streams"), text);
  CHECK_CONTAINS(text, "CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL");
  // On a busy machine, the headline is about a change of speed that stays open.
  BOOST_TEST((contains(text, "\ncupti does not serialize your streams") ||
              contains(answer.kinds_with("inconclusive", "cupti"), "slowdown") ||
              contains(answer.kinds_with("inconclusive", "cupti"), "speedup")),
             text);
}

BOOST_AUTO_TEST_CASE(the_legacy_profiler_has_all_three_symptoms_and_is_labelled_a_simulation) {
  const Answer answer = ask(experiment_on("copy-overlap", {"legacy", "cupti"}));
  check_verdicts(answer, "legacy", "overlap-loss blocking-launch");
  check_verdicts(answer, "cupti", "");
  BOOST_TEST(answer.status("affinity", "legacy") == (has_two_cpus({}) ? "found" : "ruled-out"));
  BOOST_TEST(answer.status("affinity", "cupti") == "ruled-out");
  CHECK_CONTAINS(invoke({"report", "out"}).out, "legacy (a simulation)");
}

BOOST_AUTO_TEST_CASE(serialization_through_events_is_found) {
  check_verdicts(ask(experiment_on("concurrent-with-events", {serial_events})), serial_events,
                 "serialization");
}

BOOST_AUTO_TEST_CASE(a_program_without_events_is_not_serialized_by_them) {
  const std::string writing =
      serial_events +
      (" " + script("tool", R"(echo profile >"$1"; shift; exec "$@")") + " {run}/profile");
  check_verdicts(ask(experiment_on("concurrent", {writing})), writing, "");
}

BOOST_AUTO_TEST_CASE(the_canary_goes_on_probing_only_under_a_profiler_that_starts_late) {
  // A file for each profiler, because their order is shuffled.
  const std::string nsys = script("nsys", R"(
[ "$1" != --version ] || exit
[ -z "$CUPERTURB_CANARY" ] || echo "$CUPERTURB_CANARY_THROUGHOUT" >>"canary$2"
shift 4
exec "$@")");
  static_cast<void>(ask({"run", "--quick", "-p", nsys + " --delay=1", "-p", nsys + " --duration=9",
                         SIMULATED_PROGRAM, "concurrent"}));
  BOOST_TEST(read("canary--delay=1") == "1\n");
  BOOST_TEST(read("canary--duration=9") == "\n");
}

BOOST_AUTO_TEST_CASE(a_single_stream_has_no_overlap_to_lose) {
  const Answer answer = ask(experiment_on("single-stream", {"cupti-serial", "launch-blocking"}));
  check_verdicts(answer, "cupti-serial", "");
  check_verdicts(answer, "launch-blocking", "blocking-launch");
}

BOOST_AUTO_TEST_CASE(a_graph_can_be_serialized_or_blocked_on_its_own) {
  const Answer answer = ask(experiment_on("graph", {"cupti-serial", "launch-blocking", "cupti"}));
  check_verdicts(answer, "cupti-serial", "serialization");
  check_verdicts(answer, "launch-blocking", "blocking-launch");
  BOOST_TEST(answer.status("launch-overhead", "launch-blocking") == "not-applicable");
  check_verdicts(answer, "cupti", "");
}

BOOST_AUTO_TEST_CASE(a_hang_names_the_call_that_never_returns) {
  const Answer answer = ask({"run", "--quick", "--timeout", "1.5", "-p", "cupti-serial",
                             SIMULATED_PROGRAM, "hang-if-serialized"});
  BOOST_TEST(answer.kinds_with("found") == "hang");
  CHECK_CONTAINS(answer.summary("hang"), "cuCtxSynchronize");
}

BOOST_AUTO_TEST_CASE(a_recorder_that_cannot_work_rules_nothing_out) {
  const Variables faults{{"FAKE_CUPTI_FAIL", "cuptiActivityEnable"},
                         {"FAKE_CUPTI_SUBSCRIBER", "another-tool"},
                         {"FAKE_CUPTI_FATAL_AT", "cuLaunchKernel"},
                         {"FAKE_CUPTI_TAKEOVER_AT", "cuLaunchKernel"},
                         {"CUPERTURB_CUPTI_PATH", folder / "absent.so"}};
  const Variables healthy = variables;
  for (const auto& [name, value] : faults) {
    BOOST_TEST_INFO_SCOPE(name);
    variables = healthy;
    variables[name] = value;
    const CommandResult result = invoke({"run", "--runs", "2", "--format", "json", "--fail-on",
                                         "serialization", SIMULATED_PROGRAM, "concurrent", "3"});
    BOOST_TEST(result.status == 3);
    const Answer answer(result.out);
    BOOST_TEST(answer.kinds_with("ruled-out") == "");
    CHECK_CONTAINS(answer["warnings"].dump(), "[cupti] The recorder ");
  }
}

BOOST_AUTO_TEST_CASE(a_profiler_that_shows_no_sign_of_life_is_not_cleared) {
  const Answer answer =
      ask({"run", "--quick", "-p", "env CUDA_PROFILE=1", SIMULATED_PROGRAM, "concurrent", "9"});
  // A busy machine can bring about a finding, which is a sign.
  if (answer.kinds_with("found").empty()) {
    CHECK_CONTAINS(answer.summary("crash"), "nothing shows that this profiler was active");
  }
}

BOOST_AUTO_TEST_CASE(a_profiler_that_drops_the_witness_is_not_cleared) {
  const Answer answer =
      ask({"run", "--runs", "2", "-p", "env -u LD_PRELOAD FAKE_DRIVER_SERIALIZE=kernels",
           SIMULATED_PROGRAM, "concurrent", "30"});
  BOOST_TEST(answer.status("serialization") == "inconclusive");
  BOOST_TEST(answer.status("blocking-launch") == "inconclusive");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
