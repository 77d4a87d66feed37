// What an experiment leaves on disk, and what is reported from it.
#include <set>

#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(reports, Workspace)

namespace {

void check_keys(const Json& object, const Words& keys) {
  for (const std::string& key : keys) {
    BOOST_TEST(object.contains(key), "no " << key << " in " << object);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(json_has_the_promised_keys_and_one_finding_for_each_kind_and_profiler) {
  const Answer answer = ask({"run", "--runs", "2", "-p", "none", "-p", "env", "echo", "noise"});
  BOOST_TEST(answer["schema_version"] == 1);
  BOOST_TEST(answer["causes"].is_array());
  BOOST_TEST(answer["warnings"].is_array());
  BOOST_TEST(answer["timeline"].is_null());

  std::set<std::pair<std::string, std::string>> seen;
  for (const Json& finding : answer["findings"]) {
    check_keys(finding,
               {"kind", "profiler", "workload", "status", "summary", "evidence", "advice"});
    BOOST_TEST(seen.emplace(finding.at("kind"), finding.at("profiler")).second);
  }
  for (const char* kind : {"serialization", "overlap-loss", "blocking-launch", "starvation",
                           "launch-overhead", "slowdown", "speedup", "affinity", "hang", "crash"}) {
    BOOST_TEST((seen.contains({kind, "none"}) && seen.contains({kind, "env"})), kind);
  }
  check_keys(
      answer.evidence("slowdown", "program time"),
      {"metric", "unit", "baseline", "profiled", "ratio", "low", "high", "rounds", "source"});
}

BOOST_AUTO_TEST_CASE(report_repeats_what_run_printed) {
  for (const char* format : {"text", "json"}) {
    const CommandResult run =
        invoke({"run", "--runs", "3", "--format", format, "--threshold", "7", "--metric",
                "x=(\\d+)", "-p", pinning_wrapper(), "-o", format, "echo", "12"});
    BOOST_TEST(run.status == 0);
    CHECK_CONTAINS(run.out, "allowed CPUs");
    BOOST_TEST(invoke({"report", "--format", format, format}).out == run.out);
  }
}

BOOST_AUTO_TEST_CASE(a_moved_experiment_gives_the_same_findings) {
  const Answer first = ask({"run", "--runs", "2", "-p", pinning_wrapper(), "-o", "here", "true"});
  std::filesystem::rename(folder / "here", folder / "over there");
  BOOST_TEST(ask({"report", "over there"})["findings"] == first["findings"]);
  BOOST_TEST(ask({"report", "over there/experiment.json"})["findings"] == first["findings"]);
}

BOOST_AUTO_TEST_CASE(the_output_of_each_run_is_kept_and_not_shown) {
  const std::string talking = script("talking", "echo \"said $PROFILED\"; echo grumbled >&2");
  const CommandResult result =
      invoke({"run", "--runs", "2", "-p", "PROFILED=1", "-o", "out", talking});
  BOOST_TEST(!contains(result.out, "said"));
  BOOST_TEST(result.err == "");
  const Json runs = stored_experiment("out").at("runs");
  BOOST_TEST(runs.size() >= 5);
  for (const Json& run : runs) {
    const std::string place = "out/runs/" + run.at("folder").get<std::string>();
    BOOST_TEST(read(place + "/stdout") == (run.at("role") == "profiled" ? "said 1\n" : "said \n"));
    BOOST_TEST(read(place + "/stderr") == "grumbled\n");
  }
}

BOOST_AUTO_TEST_CASE(names_that_are_not_text_survive_storage_and_stay_harmless) {
  const CommandResult run =
      invoke({"run", "--quick", "-p", "OMP_PLACES=\033[2J\xff", "-o", "out", "echo", "\xfe"});
  BOOST_TEST(run.status == 0);
  CHECK_CONTAINS(run.out, R"(OMP_PLACES=\x1b[2J\xff)");
  BOOST_TEST(!contains(run.out, "\033"));
  BOOST_TEST(ask({"report", "out"}).status("crash") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(a_damaged_run_is_left_out_with_a_warning) {
  BOOST_TEST_REQUIRE(invoke({"run", "--quick", "-p", "none", "-o", "out", "true"}).status == 0);
  const std::string last = stored_experiment("out").at("runs").back().at("folder");
  write_file(folder / ("out/runs/" + last + "/supervision.json"), "{\"started\":");
  const Answer answer = ask({"report", "out"});
  CHECK_CONTAINS(answer["warnings"].dump(), last + " is left out");
  BOOST_TEST(answer.status("affinity") == "inconclusive");
}

BOOST_AUTO_TEST_CASE(a_trace_that_perfetto_cannot_show_is_named) {
  write_file(folder / "timed.json", R"({"traceEvents": [{"ph": "X", "cat": "kernel", "name": "add",
      "pid": 0, "tid": 7, "ts": 10, "dur": 5, "args": {"device": 0, "stream": 7}}]})");
  write_file(folder / "lengths.log", "method=[ add ] gputime=[ 5.0 ] cputime=[ 9.0 ]\n");
  const CommandResult mixed =
      invoke({"compare", "--format", "perfetto", "timed.json", "lengths.log"});
  BOOST_TEST(mixed.status == 0);
  CHECK_CONTAINS(mixed.out, "timed.json");
  CHECK_CONTAINS(mixed.err, "lengths.log is left out");
  BOOST_TEST(invoke({"compare", "--format", "perfetto", "timed.json", "timed.json"}).err.empty());
}

BOOST_AUTO_TEST_CASE(what_is_no_result_is_refused) {
  std::filesystem::create_directories(folder / "empty");
  std::filesystem::create_directories(folder / "broken");
  write_file(folder / "broken/experiment.json", "{");
  write_file(folder / "notes.txt",
             "These are notes, and long enough to hold the header of a trace.");
  check_refusal({"report"}, "takes one path");
  check_refusal({"report", "absent"}, "absent");
  check_refusal({"report", "empty"}, "holds no experiment");
  check_refusal({"report", "broken"}, "broken/experiment.json");
  check_refusal({"report", "notes.txt"}, "notes.txt");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
