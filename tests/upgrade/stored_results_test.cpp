// Small results, and the real program on stored results.
#include <nlohmann/json.hpp>
#include <sstream>

#include "analysis/read/file_content.hpp"
#include "tests/upgrade/visits.hpp"

namespace cuperturb::testing {
namespace {

const std::filesystem::path recordings = RECORDINGS_FOLDER;

struct Desk {
  ScratchFolder folder;

  [[nodiscard]] CommandResult invoke(std::vector<std::string> words) const {
    words.insert(words.begin(), {"env", "--chdir", folder.path(), CUPERTURB});
    return run_command(words);
  }

  void check_refusal(const std::vector<std::string>& words, const std::string& message) const {
    const CommandResult result = invoke(words);
    BOOST_TEST(result.status == 2);
    BOOST_TEST(contains(result.err, message), "no '" << message << "' in: " << result.err);
  }
};

std::string verdicts_in(const Report& report) {
  std::ostringstream text;
  for (const Finding& finding : report.findings) {
    text << finding.workload << finding.profiler << name_of(finding.kind) << name_of(finding.status)
         << (finding.status == Status::found ? finding.summary : "") << '\n';
  }
  for (const Cause& cause : report.causes) {
    text << cause.workload << cause.summary << '\n';
  }
  return text.str();
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(stored_results, Desk)

BOOST_AUTO_TEST_CASE(a_small_result_stands_for_its_suite_result) {
  store_result(make_small_result(recordings / "quick"), folder / "node");
  BOOST_TEST(verdicts_in(analyze(folder / "node")) == verdicts_in(analyze(recordings / "quick")));
  const Report report = compare({folder / "node"}, visit_file("quick"));
  BOOST_TEST(gate_status(report) == 0);
  const Evidence overlap = change_in(report, "concurrent-kernels", "work at once").evidence.value();
  BOOST_TEST(overlap.baseline.value() == 3.94, boost::test_tools::tolerance(0.01));
  BOOST_TEST(overlap.ratio.value() == 1.0, boost::test_tools::tolerance(1e-3));
}

BOOST_AUTO_TEST_CASE(format_1_is_read_and_written_unchanged) {
  BOOST_TEST((small_result_document(visit("visit1")) == read_file(visit_file("visit1"))));
}

BOOST_AUTO_TEST_CASE(one_whose_keys_were_sorted_reads_the_same) {
  write_file(folder / "sorted.json",
             nlohmann::json::parse(read_file(visit_file("trial-planted"))).dump(2));
  BOOST_TEST(analyze(folder / "sorted.json").upgrade.value().verdict ==
             analyze(visit_file("trial-planted")).upgrade.value().verdict);
}

BOOST_AUTO_TEST_CASE(a_lost_experiment_is_missing_and_its_path_is_not_kept) {
  std::filesystem::create_directories(folder / "host17");
  std::filesystem::copy(recordings / "quick/suite.json", folder / "host17");
  const SmallResult result = make_small_result(folder / "host17");
  BOOST_TEST(!contains(small_result_document(result), "host17"));
  BOOST_TEST(
      contains(harm_in(compared(visit("quick"), result)), "missing new host-threads workload"));
}

BOOST_AUTO_TEST_CASE(a_damaged_result_is_refused_by_name) {
  const std::string document = read_file(visit_file("quick"));
  for (const auto& [from, to, words] : std::vector<std::array<std::string, 3>>{
           {"\"format_version\":1", "\"format_version\":2", "result format 2"},
           {"\"rrr", "\"rr", "one verdict for each kind"},
           {"[\"launch-cost\",\"\",1.0,[", R"(["launch-cost","",1.0,[0,)", "impossible figures"},
           {"\"workloads\"", "", "is damaged"}}) {
    write_file(folder / "bad.json",
               std::string(document).replace(document.find(from), from.size(), to));
    check_refusal({"compare", visit_file("quick"), "bad.json"}, words);
  }
}

BOOST_AUTO_TEST_CASE(the_command_gates_with_a_policy_and_a_threshold) {
  const auto status_with = [this](const std::string& after, std::vector<std::string> options) {
    options.insert(options.begin(),
                   {"compare", visit_file("visit2"), visit_file(after), "--fail-on", "any"});
    return invoke(options).status;
  };
  write_file(folder / "policy", "accept regression subject=cuPointerGetAttributes\n");
  BOOST_TEST(status_with("visit1", {}) == 0);
  BOOST_TEST(status_with("visit2-planted-slowed-call", {}) == 1);
  BOOST_TEST(status_with("visit2-planted-slowed-call", {"--policy", "policy"}) == 0);
  BOOST_TEST(status_with("visit2-planted-slowed-call", {"--threshold", "2000"}) == 0);
}

BOOST_AUTO_TEST_CASE(two_experiments_are_compared_by_what_they_print_too) {
  for (const auto& [name, rate] : {std::pair("old", "100"), std::pair("new", "10")}) {
    BOOST_TEST_REQUIRE(
        invoke({"run", "-p", "none", "--runs", "3", "-o", name, "echo", "rate", rate}).status == 0);
  }
  const Report report =
      compare({folder / "old"}, folder / "new", {{.metrics = {{"rate", "rate (\\d+)", true}}}});
  BOOST_TEST(change_in(report, "echo", "rate").is_harmful());
  BOOST_TEST(warns(report, "The commands differ"));
}

BOOST_AUTO_TEST_CASE(a_metric_without_figures_on_a_side_is_named_and_no_pass) {
  for (const char* count : {"0", "7"}) {
    BOOST_TEST_REQUIRE(
        invoke({"run", "-p", "none", "--runs", "3", "-o", count, "echo", "errors", count}).status ==
        0);
  }
  const auto summary_for = [this](const char* before, const char* after, const char* pattern) {
    const Report report =
        compare({folder / before}, folder / after, {{.metrics = {{"errors", pattern}}}});
    BOOST_TEST(gate_status(report, "missing") == 3);
    return std::ranges::find(report.upgrade->changes, "missing", &Change::kind)->summary;
  };
  BOOST_TEST(summary_for("0", "7", "errors (\\d+)") ==
             "Cannot tell: BEFORE lacks figures that AFTER has: errors.");
  BOOST_TEST(summary_for("7", "0", "errors (\\d+)") ==
             "Cannot tell: AFTER lacks figures that BEFORE has: errors.");
  BOOST_TEST(summary_for("7", "7", "erorrs (\\d+)") ==
             "Cannot tell: neither side has figures for the metric errors.");
  BOOST_TEST(warns(analyze(folder / "7", {.metrics = {{"errors", "erorrs (\\d+)"}}}),
                   "The metric errors matched no number"));
}

BOOST_AUTO_TEST_CASE(a_workload_that_stops_working_is_named) {
  write_file(folder / "input", "");
  for (const char* name : {"old", "new"}) {
    static_cast<void>(invoke({"suite", "-w", "none", "-c", "reader=cat input", "-p", "none",
                              "--runs", "2", "-o", name}));
    std::filesystem::remove(folder / "input");
  }
  BOOST_TEST(harm_in(compare({folder / "old"}, folder / "new")) ==
             "workload-failed new reader workload");
}

BOOST_AUTO_TEST_CASE(a_result_against_itself_is_warned_of) {
  BOOST_TEST(warns(compare({visit_file("quick")}, visit_file("quick")), "are the same result"));
}

BOOST_AUTO_TEST_CASE(two_traces_go_to_the_comparison_of_traces) {
  const std::filesystem::path traces = std::filesystem::path(VISITS_FOLDER) / "../traces/own";
  const auto status_for = [&](const char* after) {
    return invoke({"compare", traces / "nsys-streams.sqlite", traces / after, "--fail-on", "any"})
        .status;
  };
  BOOST_TEST(status_for("nsys-streams-launch-blocking.sqlite") == 1);
  BOOST_TEST(status_for("nsys-streams.sqlite") == 0);
}

BOOST_AUTO_TEST_CASE(sides_that_cannot_be_compared_get_a_clear_error) {
  const std::string one = visit_file("visit1");
  store_result(visit("visit1"), folder / "fleet/n1");
  write_file(folder / "notes", "text");
  check_refusal({"compare", one}, "takes two paths or more");
  check_refusal({"compare", one, "absent"}, "cannot read absent");
  check_refusal({"report", "fleet"}, "name one of its results, such as fleet/n1");
  check_refusal({"compare", one, "fleet"}, "with fleet, which is a fleet");
  check_refusal({"compare", "notes", one}, "notes, which is no experiment, suite result or fleet");
  check_refusal({"compare", one, one, visit_file("visit2")}, "is given twice");
  check_refusal({"compare", one, recordings / "rendezvous"}, "no workload in common");
  check_refusal({"compare", one, one, "--nodes", "n1"}, "--nodes picks from a fleet");
  check_refusal({"compare", one, one, "--policy", "notes"}, "notes:1: a rule begins with");
  check_refusal({"compare", "notes", "notes", "--policy", "notes"}, "a policy is for experiments");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
