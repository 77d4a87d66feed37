// Programs that fail or hang, by themselves or only under the profiler.
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(failures, Workspace)

BOOST_AUTO_TEST_CASE(a_program_that_fails_alone_is_never_profiled) {
  const std::string profiler = script("profiler", "touch profiled; exec \"$@\"");
  const std::string failing = script("failing", "echo 'no input file' >&2; exit 7");
  check_refusal({"run", "-p", profiler, "-o", "out", failing},
                "without any profiler, './failing' exits with status 7: \"no input file\"");
  check_refusal({"run", "-p", profiler, "--warmup", "0", failing}, "exits with status 7");
  BOOST_TEST(!has("profiled"));
  BOOST_TEST(stored_experiment("out").at("stop_reason") == "program-failed");
}

BOOST_AUTO_TEST_CASE(a_signal_or_a_timeout_without_a_profiler_is_no_finding) {
  check_refusal({"run", "-p", "none", "sh", "-c", "kill -KILL $$"}, "is killed by signal 9");
  check_refusal({"run", "-p", "none", "--timeout", "0.1", "sleep", "600"},
                "does not finish before the timeout");
}

BOOST_AUTO_TEST_CASE(a_missing_interpreter_is_named_as_the_reason) {
  const std::string orphan = script("orphan", "");
  write_file(folder / orphan, "#!/no/such/interpreter\n");
  check_refusal({"run", "-p", "none", orphan}, "its interpreter or loader does not exist");
}

BOOST_AUTO_TEST_CASE(a_profiler_that_never_starts_the_program_is_bad_input) {
  const std::string refusing = script("refusing", "echo 'no licence' >&2; exit 1");
  check_refusal({"run", "-p", refusing, "sleep", "0.01"},
                "never starts 'sleep'; it exits with status 1: \"no licence\"");
  check_refusal({"run", "-p", "true", "sleep", "0.01"}, "never starts 'sleep'");
}

BOOST_AUTO_TEST_CASE(a_crash_under_the_profiler_is_found) {
  const std::string fragile = script("fragile", "[ -z \"$PROFILED\" ] || kill -KILL $$");
  const Answer answer = ask({"run", "-p", "env PROFILED=1", fragile});
  BOOST_TEST(answer.kinds_with("found") == "crash");
  CHECK_CONTAINS(answer.summary("crash"), "signal 9");
  BOOST_TEST(answer.kinds_with("ruled-out") == "");
  BOOST_TEST(answer["experiment"].at("rounds") == 3);
}

BOOST_AUTO_TEST_CASE(a_single_crash_among_many_runs_is_not_blamed_on_the_profiler) {
  const std::string flaky =
      script("flaky", "[ -z \"$PROFILED\" ] || [ -e failed ] || { touch failed; exit 1; }");
  const Answer answer = ask({"run", "--runs", "5", "-p", "env PROFILED=1", flaky});
  BOOST_TEST(answer.status("crash") == "inconclusive");
  CHECK_CONTAINS(answer.summary("crash"), "only 1 of 5 runs");
}

BOOST_AUTO_TEST_CASE(a_hang_under_the_profiler_is_found_in_two_rounds) {
  const std::string stalling = script("stalling", "[ -z \"$PROFILED\" ] || sleep 600");
  const Answer answer = ask({"run", "--timeout", "1.5", "-p", "env PROFILED=1", stalling});
  BOOST_TEST(answer.kinds_with("found") == "hang");
  BOOST_TEST(answer.kinds_with("ruled-out") == "");
  BOOST_TEST(answer["experiment"].at("rounds") == 2);
}

BOOST_AUTO_TEST_CASE(a_program_that_the_witness_breaks_runs_without_it) {
  const std::string wary = script("wary", "case $LD_PRELOAD in *witness*) exit 1;; esac");
  const Answer answer = ask({"run", "--runs", "2", "-p", "none", wary});
  CHECK_CONTAINS(answer["warnings"].dump(), "fails with the witness loaded");
  BOOST_TEST(answer.status("crash") == "ruled-out");
  BOOST_TEST(answer.status("serialization") == "inconclusive");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
