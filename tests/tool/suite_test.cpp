// `suite` with the user's own commands, and its usage.
#include <csignal>

#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(suites, Workspace)

namespace {

Words own_suite(const Words& more) {
  Words arguments{"suite", "-w", "none", "--runs", "1", "-o", "out"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

Words two_commands() {
  return own_suite({"-p", "none", "-c", "first=true", "-c", "echo 'a b'"});
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_command_runs_under_every_profiler) {
  const Answer answer =
      ask(own_suite({"-p", "none", "-p", "env", "-c", "a=true", "-c", "echo 'a b'"}));
  BOOST_TEST(answer["schema_version"] == 1);
  BOOST_TEST(answer["experiment"].is_null());
  BOOST_TEST(answer["suite"].at("profilers") == Json({"none", "env"}));
  BOOST_TEST(answer["suite"].at("seconds") > 0);
  const Json& second = answer["suite"].at("workloads").at(1);
  BOOST_TEST(second.at("name") == "echo");
  BOOST_TEST(second.at("path") == "out/02-echo");
  BOOST_TEST(second.at("experiment").at("command") == Json({"echo", "a b"}));
  for (const char* list : {"causes", "kernel_questions", "breakdown", "warnings"}) {
    BOOST_TEST(answer[list].is_array(), list);
  }
  for (const char* workload : {"a", "echo"}) {
    for (const char* profiler : {"none", "env"}) {
      BOOST_TEST(answer.about(workload).status("crash", profiler) == "ruled-out");
    }
  }
}

BOOST_AUTO_TEST_CASE(report_repeats_the_table_or_gives_one_workload_in_full) {
  const CommandResult run = invoke(two_commands());
  BOOST_TEST_REQUIRE(run.status == 0, run.err);
  CHECK_CONTAINS(run.out, "\n\n  workload   none   its own causes\n  first ");
  BOOST_TEST(invoke({"report", "out"}).out == run.out);

  const Answer one = ask({"report", "out", "-w", "echo"});
  BOOST_TEST(one["suite"].is_null());
  BOOST_TEST(one["experiment"].at("command").at(0) == "echo");
  check_refusal({"report", "out", "-w", "third"}, "no workload 'third'; it has first, echo");
  check_refusal({"report", "out/01-first", "-w", "first"}, "is no suite result");
}

BOOST_AUTO_TEST_CASE(a_missing_or_damaged_experiment_is_never_clean) {
  BOOST_TEST_REQUIRE(invoke(two_commands()).status == 0);
  BOOST_TEST(invoke({"report", "out", "--fail-on", "crash"}).status == 0);
  std::filesystem::remove_all(folder / "out/01-first");
  write_file(folder / "out/02-echo/experiment.json", "{");

  const Answer answer = ask({"report", "out"});
  for (const Json& finding : answer["findings"]) {
    BOOST_TEST(finding.at("status") == "inconclusive");
  }
  CHECK_CONTAINS(answer["warnings"].dump(), "01-first: It was never run");
  CHECK_CONTAINS(answer["warnings"].dump(), "experiment.json is damaged");
  const CommandResult gated = invoke({"report", "out", "--fail-on", "crash"});
  BOOST_TEST(gated.status == 3);
  CHECK_CONTAINS(gated.out, "first      ?");
  check_refusal({"report", "out", "-w", "first"}, "01-first");
}

BOOST_AUTO_TEST_CASE(the_others_still_run_after_a_command_fails) {
  const std::string failing = script("failing", "echo no input file >&2; exit 7");
  const CommandResult result = invoke(own_suite(
      {"-p", "none", "-c", failing, "-c", "true", "--fail-on", "crash", "--format", "json"}));
  BOOST_TEST(result.status == 2);
  const Answer answer(result.out);
  BOOST_TEST(answer.about("failing").status("crash") == "inconclusive");
  BOOST_TEST(answer.about("true").status("crash") == "ruled-out");
  CHECK_CONTAINS(answer["warnings"].dump(), "status 7");
}

BOOST_AUTO_TEST_CASE(the_report_on_one_workload_says_why_it_failed) {
  BOOST_TEST(invoke(own_suite({"-p", "none", "-c", script("failing", "exit 7")})).status == 2);
  const Answer answer = ask({"report", "out", "-w", "failing"});
  CHECK_CONTAINS(answer["warnings"].dump(), "status 7");
}

BOOST_AUTO_TEST_CASE(a_finding_in_one_cell_trips_the_gate) {
  const std::string fragile = script("fragile", R"([ -z "$PROFILED" ])");
  const CommandResult result =
      invoke({"suite", "-w", "none", "--runs", "3", "-o", "out", "-p", "env PROFILED=1", "-c",
              "true", "-c", fragile, "--fail-on", "crash"});
  BOOST_TEST(result.status == 1);
  CHECK_CONTAINS(result.out, "fragile    C");
  CHECK_CONTAINS(result.out, "C crash");
  BOOST_TEST(invoke({"report", "out", "-w", "true", "--fail-on", "crash"}).status != 1);
}

BOOST_AUTO_TEST_CASE(an_interrupt_keeps_what_is_done_and_starts_nothing_more) {
  const std::string slow = script("slow", "touch started; exec sleep 600");
  RunningCommand running(command(
      own_suite({"-p", "none", "-c", "true", "-c", slow, "-c", "touch late", "--format", "json"})));
  wait_for_file(folder / "started");
  running.send(SIGINT);
  const CommandResult result = running.wait();
  BOOST_TEST(result.status == 130);
  BOOST_TEST(!has("late"));
  const Answer answer(result.out);
  BOOST_TEST(answer.about("true").status("crash") == "ruled-out");
  BOOST_TEST(answer.about("slow").status("crash") == "inconclusive");
  BOOST_TEST(answer.about("touch").status("crash") == "inconclusive");
}

BOOST_AUTO_TEST_CASE(bad_commands_are_refused_before_anything_runs) {
  check_refusal(own_suite({"-p", "none"}), "the suite is empty");
  check_refusal(own_suite({"-p", "none", "-c", "echo 1", "-c", "echo 2"}), "has 'echo' twice");
  check_refusal(own_suite({"-p", "none", "-c", "name="}), "has no program");
  check_refusal(own_suite({"-p", "none", "-c", "true", "-c", "b=./absent"}), "./absent");
  BOOST_TEST(!has("out"));
}

BOOST_AUTO_TEST_CASE(the_suite_file_reads_the_same_from_windows_and_is_refused_when_damaged) {
  const CommandResult run = invoke(two_commands());
  const std::string clean = read("out/suite.json");
  write_file(folder / "out/suite.json", as_saved_on_windows(clean));
  BOOST_TEST(invoke({"report", "out"}).out == run.out);

  const auto check_refusal_of = [&](const char* pointer, const Json& value, const char* message) {
    Json document = Json::parse(clean);
    document[Json::json_pointer(pointer)] = value;
    write_file(folder / "out/suite.json", document.dump());
    check_refusal({"report", "out"}, message);
  };
  check_refusal_of("/format_version", 2, "suite format 2");
  check_refusal_of("/experiments/0/folder", "../out", "not the name of a folder");
  check_refusal_of("/seconds", "soon", "suite.json is damaged");
  write_file(folder / "out/suite.json", clean.substr(0, clean.size() / 2));
  check_refusal({"report", "out"}, "suite.json is damaged");
}

BOOST_AUTO_TEST_CASE(an_experiment_under_other_profilers_does_not_fill_a_row) {
  BOOST_TEST_REQUIRE(invoke(two_commands()).status == 0);
  std::filesystem::remove_all(folder / "out/01-first");
  BOOST_TEST_REQUIRE(invoke({"run", "--quick", "-p", "env", "-o", "out/01-first", "true"}).status ==
                     0);
  const CommandResult result = invoke({"report", "out", "--fail-on", "crash"});
  BOOST_TEST(result.status == 3);
  CHECK_CONTAINS(result.out, "first      ?");
  CHECK_CONTAINS(result.out, "other profilers");
}

#ifdef HAS_WORKLOADS
BOOST_AUTO_TEST_CASE(the_bundled_workloads_are_listed_without_a_gpu) {
  variables["CUDA_VISIBLE_DEVICES"] = "";
  const Answer answer = ask({"suite", "--list"});
  const std::string text = invoke({"suite", "--list"}).out;
  int quick = 0;
  for (const Json& workload : answer["workloads"]) {
    CHECK_CONTAINS(text, workload.at("name").get<std::string>());
    BOOST_TEST(workload.at("description") != "");
    quick += workload.at("quick") ? 1 : 0;
  }
  BOOST_TEST(quick == 5);
  CHECK_CONTAINS(text, "warp-read");
}

BOOST_AUTO_TEST_CASE(bad_workloads_are_refused_before_the_missing_gpu) {
  variables["CUDA_VISIBLE_DEVICES"] = "";
  check_refusal({"suite", "-p", "none", "-w", "storm"}, "there is no workload 'storm'");
  check_refusal({"suite", "-p", "none", "-w", "launch-storm --colour 3"}, "--colour");
  check_refusal({"suite", "-p", "none", "-w", "gpu-full", "-w", " gpu-full"}, "'gpu-full' twice");
  check_refusal({"suite", "-p", "none", "--quick"}, "the bundled workloads need a GPU");
  BOOST_TEST(std::filesystem::is_empty(folder.path()));
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
