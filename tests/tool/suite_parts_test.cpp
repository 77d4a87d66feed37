// Workloads that share a process are judged each by itself, against the doubles.
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {
namespace {

// Takes the place of the bundled workloads, and notes its parts as they do.
constexpr const char* stand_in_workloads = R"(
[ "$1" != --list ] || exec printf '%s shared - A scenario.\n' concurrent single-stream
for part; do
  begin=$(')" PRINT_CLOCK R"(')
  ')" SIMULATED_PROGRAM R"(' "$part" 3
  end=$(')" PRINT_CLOCK R"(')
  [ -z "$CUPERTURB_TRACE_DIR" ] || echo "$begin $end $part" >>"$CUPERTURB_TRACE_DIR/parts"
done)";

/// An install tree with the stand-in, and the result of one round of its two workloads.
struct SharedProcess : SimulatedGpuWorkspace {
  SharedProcess() {
    namespace fs = std::filesystem;
    fs::create_directories(folder / "bin");
    fs::create_directories(folder / WORKLOAD_DIR);
    fs::create_directories((folder / LIBRARY_DIR).parent_path());
    fs::create_directory_symlink(fs::path(BUILD_DIR) / LIBRARY_DIR, folder / LIBRARY_DIR);
    program = folder / "bin/cuperturb";
    fs::copy_file(CUPERTURB, program);
    static_cast<void>(script(WORKLOAD_DIR "/workloads", stand_in_workloads));
    const CommandResult result = invoke({"suite", "-p", "cupti", "--runs", "1", "-o", "out"});
    BOOST_TEST_REQUIRE(result.status == 0, result.err);
    const Json experiment = stored_experiment("out/01-shared");
    for (const Json& run : experiment.at("runs")) {
      if (run.at("role") == "profiled") {
        parts_file = "out/01-shared/runs/" + run.at("folder").get<std::string>() + "/parts";
      }
    }
    parts = read(parts_file);
  }

  [[nodiscard]] Answer report_with(const std::string& changed_parts) const {
    write_file(folder / parts_file, changed_parts);
    return ask({"report", "out"});
  }

  void check_second_is_open(const Answer& answer, const std::string& warning) const {
    BOOST_TEST(answer.about("single-stream").status("work-change") == "inconclusive");
    BOOST_TEST(answer.about("single-stream").status("serialization") == "inconclusive");
    CHECK_CONTAINS(answer["warnings"].dump(), warning);
  }

  [[nodiscard]] std::string first_line() const { return parts.substr(0, parts.find('\n') + 1); }

  std::string parts_file;  ///< Of the profiled run.
  std::string parts;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(suite_parts, SharedProcess)

BOOST_AUTO_TEST_CASE(each_part_has_only_its_own_work) {
  for (const auto& [workload, streams] : {std::pair("concurrent", 4), {"single-stream", 1}}) {
    const Answer answer = ask({"report", "out", "-w", workload});
    int stream_rows = 0;
    for (const Json& row : answer["breakdown"]) {
      stream_rows += row.at("scope") == "stream" ? 1 : 0;
      BOOST_TEST((row.at("scope") != "kernel" || row.at("count") == 12), row);
    }
    BOOST_TEST(stream_rows == streams);
    BOOST_TEST(answer.status("work-change") == "ruled-out");
  }
  BOOST_TEST(ask({"report", "out/01-shared"})["findings"] == ask({"report", "out"})["findings"]);
}

BOOST_AUTO_TEST_CASE(a_missing_line_or_file_or_a_damaged_one_leaves_the_part_open) {
  const Answer cut = report_with(first_line());
  check_second_is_open(cut, "single-stream: [cupti] Evidence is missing");
  BOOST_TEST(cut.about("concurrent").status("work-change") == "ruled-out");

  check_second_is_open(report_with(first_line() + "12"), "parts is damaged: line 2");
  std::filesystem::remove(folder / parts_file);
  check_second_is_open(ask({"report", "out"}), "Evidence is missing");
}

BOOST_AUTO_TEST_CASE(the_parts_file_reads_the_same_from_windows) {
  const Answer clean = report_with(parts);
  const Answer saved = report_with(as_saved_on_windows(parts + "\n"));
  BOOST_TEST(saved["warnings"] == clean["warnings"]);
  BOOST_TEST((saved["findings"] == clean["findings"]));
}

BOOST_AUTO_TEST_CASE(a_window_that_ends_before_it_begins_is_damage) {
  check_second_is_open(report_with(first_line() + "2 1 single-stream"), "parts is damaged: line 2");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
