// What the workloads program does before it needs a GPU.
#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "cuperturb/environment.hpp"
#include "tests/support/command.hpp"
#include "workloads/common/failure.hpp"
#include "workloads/program/part_windows.hpp"

namespace cuperturb::workloads {
namespace {

using testing::contains;
using Words = std::vector<std::string>;

// The GPU is hidden, so that the outcome is the same on a machine that has one.
testing::CommandResult run_without_gpu(const std::string& workload, Words arguments) {
  arguments.insert(arguments.begin(), WORKLOAD_FOLDER "/" + workload);
  return testing::run_command(arguments, {{"CUDA_VISIBLE_DEVICES", ""}});
}

bool is_one_line(const std::string& text) {
  return !text.empty() && text.find('\n') == text.size() - 1;
}

Words split(const std::string& text, char separator) {
  Words pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) {
    pieces.push_back(piece);
  }
  return pieces;
}

std::vector<Words> listed_workloads() {
  std::vector<Words> rows;
  for (const std::string& line : split(run_without_gpu("workloads", {"--list"}).out, '\n')) {
    rows.push_back(split(line, '\t'));
    BOOST_TEST_REQUIRE(rows.back().size() == 4U, line);
  }
  return rows;
}

std::string refusal(const Words& arguments) {
  const auto result = run_without_gpu("workloads", arguments);
  BOOST_TEST(result.status == 2);
  BOOST_TEST(result.out.empty(), result.out);
  return result.err;
}

struct TraceFolder {
  TraceFolder() { setenv(environment::trace_dir, (scratch / "run").c_str(), 1); }
  ~TraceFolder() { unsetenv(environment::trace_dir); }

  testing::ScratchFolder scratch;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(links)

BOOST_AUTO_TEST_CASE(help_needs_no_gpu) {
  for (const std::string workload : {WORKLOAD_NAMES}) {
    const auto result = run_without_gpu(workload, {"--help"});
    BOOST_TEST(result.status == 0, workload);
    BOOST_TEST(result.out.starts_with("Usage: " + workload), result.out);
    BOOST_TEST(contains(result.out, "--repeats"), result.out);
    BOOST_TEST(result.err.empty(), result.err);
  }
}

BOOST_AUTO_TEST_CASE(bad_usage_is_reported_before_the_missing_gpu) {
  for (const std::string workload : {WORKLOAD_NAMES}) {
    const auto result = run_without_gpu(workload, {"--repeats", "0"});
    BOOST_TEST(result.status == 2, workload);
    BOOST_TEST(result.err == workload + ": --repeats must be 1 to 1000, not 0 (see --help)\n");
    BOOST_TEST(result.out.empty(), result.out);
  }
}

BOOST_AUTO_TEST_CASE(a_missing_gpu_gets_one_message_and_status_77) {
  for (const std::string workload : {WORKLOAD_NAMES}) {
    const auto result = run_without_gpu(workload, {});
    BOOST_TEST(result.status == 77, workload);
    BOOST_TEST(result.err.starts_with(workload + ": no usable GPU"), result.err);
    BOOST_TEST(is_one_line(result.err), result.err);
    BOOST_TEST(result.out.empty(), result.out);
  }
}

BOOST_AUTO_TEST_CASE(the_script_that_stands_for_one_in_a_wheel_answers_alike) {
  const testing::ScratchFolder wheel;
  std::filesystem::create_symlink(WORKLOAD_FOLDER "/workloads", wheel / "workloads");
  std::filesystem::copy_file(BY_NAME_SCRIPT, wheel / "graph-replay");
  std::filesystem::create_symlink("graph-replay", wheel / "short");
  for (const Words& options : {Words{}, Words{"--help"}, Words{"--shape", "a ring"}}) {
    Words command{"sh", wheel / "short"};
    command.insert(command.end(), options.begin(), options.end());
    const auto script = testing::run_command(command, {{"CUDA_VISIBLE_DEVICES", ""}});
    const auto link = run_without_gpu("graph-replay", options);
    BOOST_TEST(script.status == link.status);
    BOOST_TEST(script.out + script.err == link.out + link.err);
  }
  BOOST_TEST(contains(refusal({"--as", "gpu-empty"}), "there is no workload 'gpu-empty'"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(collection)

BOOST_AUTO_TEST_CASE(the_list_names_exactly_the_links) {
  Words names;
  Words alone;
  for (const Words& row : listed_workloads()) {
    names.push_back(row[0]);
    if (row[1] != "shared") {
      alone.push_back(row[0] + " " + row[1]);
    }
  }
  BOOST_TEST(names == (Words{WORKLOAD_NAMES}), boost::test_tools::per_element());
  BOOST_TEST(alone == (Words{"event-queue alone", "launch-blocking alone"}));
}

BOOST_AUTO_TEST_CASE(the_causes_and_no_others_have_a_fix) {
  Words causes;
  for (const Words& row : listed_workloads()) {
    const bool has_fix = contains(run_without_gpu("workloads", {row[0] + " --help"}).out, "--fix");
    BOOST_TEST(row[2] == (has_fix ? row[0] : "-"));
    if (has_fix) {
      causes.push_back(row[2]);
    }
  }
  BOOST_TEST(causes == (Words{CAUSE_NAMES}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(every_part_is_checked_before_cuda_starts) {
  BOOST_TEST(refusal({"gpu-full", "gpu-empty"}) ==
             "workloads: there is no workload 'gpu-empty' (see --list)\n");
  BOOST_TEST(
      refusal({"gpu-full", "graph-replay --shape ring"}) ==
      "workloads: graph-replay: --shape must be chain or branches, not 'ring' (see --help)\n");
  BOOST_TEST(contains(refusal({"gpu-full", "event-queue"}), "must be the only part"));
  BOOST_TEST(contains(refusal({"gpu-full", "--fix"}), "quote a workload with its options"));
  BOOST_TEST(contains(refusal({"gpu-full\n--fix"}), "one line"));
  BOOST_TEST(contains(refusal({""}), "no workload ''"));
  BOOST_TEST(refusal({}).starts_with("Usage: workloads"));
}

BOOST_AUTO_TEST_CASE(a_missing_gpu_is_reported_once_for_all_parts) {
  for (const Words& parts : {Words{"gpu-full --fix", "warp-read"}, Words{"event-queue"}}) {
    const auto result = run_without_gpu("workloads", parts);
    BOOST_TEST(result.status == 77);
    BOOST_TEST(result.err.starts_with("workloads: no usable GPU"), result.err);
    BOOST_TEST(is_one_line(result.err), result.err);
    BOOST_TEST(result.out.empty(), result.out);
  }
}

BOOST_FIXTURE_TEST_CASE(each_part_appends_its_window, TraceFolder) {
  note_part_window(10, 20, "gpu-full --fix");
  note_part_window(30, 40, "warp-read");
  std::ifstream file(scratch / "run/parts");
  BOOST_TEST(std::string(std::istreambuf_iterator<char>(file), {}) ==
             "10 20 gpu-full --fix\n30 40 warp-read\n");
}

BOOST_FIXTURE_TEST_CASE(a_window_that_cannot_be_written_is_a_failure, TraceFolder) {
  testing::write_file(scratch / "run", "a file in the folder's place");
  BOOST_CHECK_THROW(note_part_window(10, 20, "gpu-full"), Failure);
}

BOOST_AUTO_TEST_CASE(neither_the_toolkit_nor_boost_nor_fmt_is_needed_to_start) {
  const std::string libraries = testing::run_command({"ldd", WORKLOAD_FOLDER "/workloads"}).out;
  BOOST_TEST(contains(libraries, "libc.so"), libraries);
  for (const char* library : {"libcuda", "libboost", "libfmt"}) {
    BOOST_TEST(!contains(libraries, library), libraries);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::workloads
