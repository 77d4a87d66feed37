// The recordings are also the fixtures of experiment format 1 and trace format 1.0.
#include <boost/test/unit_test.hpp>
#include <filesystem>

#include "analysis/read/file_content.hpp"
#include "cuperturb/analyze.hpp"
#include "tests/acceptance/cases.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
namespace {

namespace fs = std::filesystem;

BOOST_AUTO_TEST_CASE(recorded_experiments_open_whole_and_come_out_right) {
  for (const AcceptanceCase& known : acceptance_cases()) {
    const Report report = analyze(fs::path(RECORDINGS) / known.name);
    check_expectations(known, report);
    for (const std::string& warning : report.warnings) {
      BOOST_ERROR(known.name << ": " << warning);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_setting_that_drops_a_kernel_is_a_work_change) {
  check_expectations({"work-change", {}, {{"N=3", {FindingKind::work_change}, {}}}},
                     analyze(fs::path(RECORDINGS) / "work-change"));
}

BOOST_AUTO_TEST_CASE(one_trace_names_its_cause_and_the_command_that_settles_it) {
  const Report report = analyze(fs::path(RECORDINGS) / "record");
  BOOST_TEST_REQUIRE(report.causes.size() == 1U);
  BOOST_TEST(name_of(report.causes.front().kind) == "pageable-copy");
  BOOST_TEST(
      report.causes.front().advice.ends_with("cuperturb run -- libexec/cuperturb/pageable-copy"));
}

BOOST_AUTO_TEST_CASE(recordings_hold_no_path_of_the_machine_that_made_them) {
  for (const auto& entry : fs::recursive_directory_iterator(RECORDINGS)) {
    const std::string content = entry.is_regular_file() ? read_file(entry.path()) : "";
    for (const char* root : {"/home/", "/root/", "/tmp/", "/opt/", "/stage/"}) {
      BOOST_TEST(content.find(root) == std::string::npos, entry.path() << " mentions " << root);
    }
  }
}

BOOST_AUTO_TEST_CASE(without_a_gpu_the_demo_labels_its_recordings_and_fits_two_screens) {
  const ScratchFolder scratch;
  const CommandResult demo =
      run_command({CUPERTURB, "demo", "-o", scratch / "demo"}, {{"CUDA_VISIBLE_DEVICES", ""}});
  BOOST_TEST_REQUIRE(demo.status == 0, demo.err);
  std::size_t at = 0;
  for (const char* line : {"A recording, made on NVIDIA H100", "in its window 35% slower",
                           "Do not trust", "CUDA_PROFILE=1", "A recording, made on NVIDIA H200",
                           "legacy (a simulation) stops copies from overlapping", "not run live"}) {
    at = demo.out.find(line, at + 1);
    BOOST_TEST_REQUIRE(at != std::string::npos, "missing or out of order: " << line);
  }
  BOOST_TEST(std::ranges::count(demo.out, '\n') <= 60);
  for (const char* name : {"graph-decoding", "copy-overlap"}) {
    const fs::path kept = scratch / "demo" / name;
    BOOST_TEST(demo.out.find("cuperturb report " + kept.string()) != std::string::npos);
    BOOST_TEST(!analyze(kept).findings.empty());
  }
}

}  // namespace
}  // namespace cuperturb::testing
