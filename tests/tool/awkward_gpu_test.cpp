// Slow, forking and endless programs, against the doubles.
#include "tests/tool/stored_runs.hpp"

namespace cuperturb::testing {
namespace {

/// In one run, as the witness counts them in all of the program's processes.
double launches_in(const Answer& answer) {
  for (const Json& row : answer["breakdown"]) {
    if (row.at("scope") == "call" && row.at("name") == "cuLaunchKernel") {
      return row.at("count");
    }
  }
  return 0;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(awkward_on_gpu, SimulatedGpuWorkspace)

BOOST_AUTO_TEST_CASE(quick_makes_two_runs_of_a_slow_program_and_says_what_that_leaves_open) {
  const Answer answer = ask({"run", "--quick", "--slow-run", "0.001", "-o", "out", "-p",
                             "launch-blocking", SIMULATED_PROGRAM, "concurrent", "30"});
  BOOST_TEST(roles_of(*this) == "baseline profiled");
  BOOST_TEST(folders_of(*this, "baseline").front() == "out/runs/001-baseline");
  BOOST_TEST(
      answer.kinds_with("ruled-out").starts_with("hang crash work-change memory-growth affinity"));
  BOOST_TEST(answer.status("serialization") == "inconclusive");
  CHECK_CONTAINS(answer.finding("serialization").at("advice").dump(), "--slow-run");
  CHECK_CONTAINS(answer["warnings"].dump(), "left out these runs: warm-up, reference, canary.");
  CHECK_CONTAINS(answer["warnings"].dump(), "are inconclusive: serialization");
  const std::string text = invoke({"report", "out"}).out;
  BOOST_TEST(
      (answer.evidence("slowdown", "step").at("ratio") < 1.25 || !contains(text, "No change")),
      text);
}

BOOST_AUTO_TEST_CASE(more_rounds_settle_what_quick_left_open) {
  BOOST_TEST_REQUIRE(invoke({"run", "--quick", "--slow-run", "0.001", "-o", "out", "-p",
                             "launch-blocking", SIMULATED_PROGRAM, "concurrent", "10"})
                         .status == 0);
  check_refusal({"run", "--resume", "out", "--runs", "1"}, "has 1 already");
  const Answer answer = ask({"run", "--resume", "out", "--runs", "3"});
  BOOST_TEST(answer["experiment"].at("rounds") == 3);
  BOOST_TEST(answer["experiment"].at("provisional") == false);
  BOOST_TEST(answer.status("serialization") == "found");
}

BOOST_AUTO_TEST_CASE(more_rounds_are_refused_if_the_program_now_does_other_work) {
  const std::string job = script("job", SIMULATED_PROGRAM " concurrent $(cat steps)");
  write_file(folder / "steps", "3");
  BOOST_TEST_REQUIRE(invoke({"run", "--quick", "-o", "out", "-p", "none", job}).status == 0);
  write_file(folder / "steps", "9");
  check_refusal({"run", "--resume", "out", "--runs", "3"}, "other GPU work");
  BOOST_TEST(ask({"report", "out"})["experiment"].at("rounds") == 1);
  write_file(folder / "steps", "3");
  BOOST_TEST(ask({"run", "--resume", "out", "--runs", "2"})["experiment"].at("rounds") == 2);
}

BOOST_AUTO_TEST_CASE(a_helper_that_fails_after_the_gpu_work_is_a_crash) {
  for (const std::string ending : {"exit 1", "kill -9 $$"}) {
    const std::string saving = script("saving", "[ -z \"$TOOL_ON\" ] || " + ending);
    const std::string job = script("job", SIMULATED_PROGRAM " concurrent 3; " + saving + "; true");
    BOOST_TEST(ask({"run", "--runs", "2", "-p", "TOOL_ON=1", job}).status("crash") == "found",
               ending);
  }
}

BOOST_AUTO_TEST_CASE(an_endless_program_is_stopped_after_its_steps) {
  const Answer answer = ask({"run", "--runs", "2", "--steps", "40", "-p", "launch-blocking",
                             SIMULATED_PROGRAM, "concurrent", "1000000000"});
  // On a busy machine, some of them pass for warm-up.
  const Json& step = answer["experiment"].at("profilers").at(0).at("step");
  BOOST_TEST(step.at("total").get<int>() >= 40);
  BOOST_TEST(step.at("count").get<int>() >= 20);
  BOOST_TEST(answer.status("serialization") == "found");
  BOOST_TEST(answer.status("crash") == "ruled-out");
  BOOST_TEST(contains(answer["warnings"].dump(), "says nothing of it: raise --steps."));
  check_refusal({"run", "--steps", "9", "--stop-after", "1", "true"}, "give only one");
}

BOOST_AUTO_TEST_CASE(stopped_runs_are_of_the_same_work_wherever_they_end) {
  const Answer answer = ask({"run", "--quick", "--steps", "40", "-p", "cupti", SIMULATED_PROGRAM,
                             "concurrent", "1000000000"});
  BOOST_TEST(answer["experiment"].at("profilers").at(0).at("rebuilt").at("waits") > 20);
}

BOOST_AUTO_TEST_CASE(quick_keeps_the_other_runs_of_a_cheap_program) {
  const Answer answer = ask({"run", "--quick", "-o", "out", SIMULATED_PROGRAM, "concurrent"});
  BOOST_TEST(roles_of(*this).starts_with("warmup "));
  BOOST_TEST(roles_of(*this).ends_with(" reference canary canary"));
  BOOST_TEST(!contains(answer["warnings"].dump(), "left out"));
}

BOOST_AUTO_TEST_CASE(a_crash_between_calls_names_the_last_call_and_kernel) {
  const Answer answer = ask({"run", "--quick", "-p", "PROFILED=1", FORKING_PROGRAM, "true"});
  CHECK_CONTAINS(answer.summary("crash"),
                 "its last driver call was cuCtxSynchronize, after launching spin");
}

BOOST_AUTO_TEST_CASE(a_hang_between_calls_names_the_last_call_and_kernel) {
  const std::string stalling = script("stalling", "[ -z \"$STALL\" ] || exec sleep 600");
  const Answer answer =
      ask({"run", "--quick", "--timeout", "2", "-p", "STALL=1", FORKING_PROGRAM, stalling});
  CHECK_CONTAINS(answer.summary("hang"),
                 "its last driver call was cuCtxSynchronize, after launching spin");
}

BOOST_AUTO_TEST_CASE(fork_and_exec_after_cuda_starts_mix_no_traces) {
  const std::string wrapper = script("wrapper", R"("$@" && exec "$@")");
  const Answer answer = ask(
      {"run", "--quick", "-p", "cupti", FORKING_PROGRAM, wrapper, SIMULATED_PROGRAM, "concurrent"});
  BOOST_TEST(launches_in(answer) == 2 + 2 * 4);
  for (const char* kind : {"hang", "crash"}) {
    BOOST_TEST(answer.status(kind) == "ruled-out");
  }
  BOOST_TEST(answer["warnings"].dump() == "[]");
}

BOOST_AUTO_TEST_CASE(python_workers_belong_to_the_program,
                     *boost::unit_test::precondition(Installed{"python3"})) {
  write_file(folder / "workers.py", R"(import multiprocessing, subprocess, sys
if __name__ == "__main__":
    for method in ("fork", "spawn", "forkserver"):
        worker = multiprocessing.get_context(method).Process(
            target=subprocess.check_call, args=(sys.argv[1:],))
        worker.start()
        worker.join()
)");
  const Answer answer = ask({"run", "--quick", "--slow-run", "0.001", "-p", "launch-blocking",
                             "python3", "workers.py", SIMULATED_PROGRAM, "concurrent", "10"});
  BOOST_TEST(launches_in(answer) == 3 * 4 * 10);
  BOOST_TEST(answer.status("work-change") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(only_the_profiled_rank_is_serialized) {
  const Answer answer =
      ask({"run", "--quick", "-o", "out", "--launcher", stand_in_launcher(*this, 2), "--ranks", "1",
           "-p", "cupti-serial", SIMULATED_PROGRAM, "concurrent", "30"});
  const Json& finding = answer.finding("serialization");
  BOOST_TEST(finding.at("status") == "found");
  BOOST_TEST(finding.at("rank") == 1);
  BOOST_TEST(finding.at("ranks").at(0).at("status") != "found");
  BOOST_TEST(answer.status("crash") == "ruled-out");
  BOOST_TEST(answer["experiment"].at("shown_rank") == 1);
  BOOST_TEST(launches_in(answer) == 4 * 30);
}

BOOST_AUTO_TEST_CASE(what_nvml_does_not_tell_is_unknown) {
  variables["LD_LIBRARY_PATH"] += ":" SILENT_NVML_DIR;
  const std::string checks = invoke({"doctor", "--format", "json"}).out;
  CHECK_CONTAINS(checks, "clock unknown, other programs unknown, throttling unknown");
  const Answer answer = ask({"run", "--quick", "-p", "none", SIMULATED_PROGRAM, "concurrent", "2"});
  BOOST_TEST(!contains(answer["experiment"].at("setting").dump(), "state."));
}

BOOST_AUTO_TEST_CASE(a_brief_gpu_process_that_escapes_the_witness_is_no_change_of_work) {
  const std::string brief = SIMULATED_PROGRAM " concurrent 1";
  const std::string job = script("job", brief + "; env $HIDE " + brief + "; true");
  const Answer answer = ask({"run", "--runs", "5", "-p", "HIDE=-uLD_PRELOAD", job});
  BOOST_TEST(answer.status("work-change") == "inconclusive");
  CHECK_CONTAINS(answer["warnings"].dump(), "missed one of the program's processes");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
