// The scripts in contrib/, with the real program. slurm-and-mpi.sh has the sbatch script.
#include <sstream>

#include "analysis/read/file_content.hpp"
#include "tests/fleet/node.hpp"

namespace cuperturb::testing {

struct Administered : Node {
  Administered() {
    variables["PATH"] =
        std::filesystem::path(CUPERTURB).parent_path().string() + ":" + std::getenv("PATH");
    variables["STATE_DIRECTORY"] = folder / "state";
    variables["DRIVER_VERSION_FILE"] = folder / "version";
    // The machine's noise must not decide a test.
    variables["CUPERTURB_POLICY"] = folder / "policy";
    write_file(folder / "policy", "threshold 1000%\n");
  }

  CommandResult check_driver(const std::string& version) {
    write_file(folder / "version", version + "\n");
    variables["NODE_DRIVER"] = version;
    program = CONTRIB_DIR "/driver-check.sh";
    return invoke({"-w", "none", "-p", "none", "--runs", "3", "--threshold", "100", "-c", work});
  }

  // Without the pause, its time would be all noise, and the gate at times inconclusive.
  std::string work = script("work", "touch ran; sleep 0.05; [ ! -e broken ]");
};

BOOST_FIXTURE_TEST_SUITE(contrib, Administered)

BOOST_AUTO_TEST_CASE(the_driver_check_runs_only_when_the_version_has_changed) {
  BOOST_TEST(check_driver("570.1").status == 0);
  BOOST_TEST(read("state/baseline") == "570.1\n");
  std::filesystem::remove(folder / "ran");
  BOOST_TEST(check_driver("570.1").status == 0);
  BOOST_TEST(!has("ran"));

  const CommandResult upgraded = check_driver("580.2");
  BOOST_TEST(upgraded.status == 0, upgraded.out << upgraded.err);
  BOOST_TEST(has("ran"));
  CHECK_CONTAINS(read("state/570.1-to-580.2.html"), "580.2");
  BOOST_TEST(read("state/baseline") == "580.2\n");
}

BOOST_AUTO_TEST_CASE(a_driver_that_fails_does_not_become_the_baseline) {
  BOOST_TEST(check_driver("570.1").status == 0);
  write_file(folder / "broken", "");
  for (int start = 0; start < 2; ++start) {
    BOOST_TEST(check_driver("580.2").status == 1);
    BOOST_TEST(read("state/baseline") == "570.1\n");
  }
}

BOOST_AUTO_TEST_CASE(there_is_no_first_baseline_without_a_driver_or_with_a_failure) {
  CHECK_CONTAINS(check_driver("").err, "No NVIDIA driver is loaded");
  write_file(folder / "broken", "");
  BOOST_TEST(check_driver("570.1").status == 2);
  BOOST_TEST(!has("state/baseline"));
}

BOOST_AUTO_TEST_CASE(the_commands_of_the_ci_job_report_a_workload_that_fails) {
  std::string commands = "set -e\n";
  std::istringstream job(read_file(CONTRIB_DIR "/gitlab-ci.yml"));
  for (std::string line; std::getline(job, line);) {
    commands += line.starts_with("    - cuperturb ") ? line.substr(6) + "\n" : "";
  }
  succeed(suite({"-c", work}, "baseline"));
  write_file(folder / "broken", "");
  variables["BASELINE"] = "baseline";
  variables["SUITE_OPTIONS"] = "-w none -p none --runs 1 -c " + work;
  program = script("job", commands);
  BOOST_TEST(invoke({}).status == 1);
  CHECK_CONTAINS(read("cuperturb.xml"), "<failure");
  CHECK_CONTAINS(read("cuperturb.html"), "</html>");
}

BOOST_AUTO_TEST_CASE(the_driver_check_keeps_the_first_baseline_until_one_is_accepted) {
  for (const char* version : {"570.1", "580.2", "590.3"}) {
    BOOST_TEST(check_driver(version).status == 0);
  }
  BOOST_TEST(has("state/570.1-to-590.3.html"));
  write_file(folder / "state/baseline", "580.2\n");
  BOOST_TEST(check_driver("595.4").status == 0);
  BOOST_TEST(has("state/580.2-to-595.4.html"));
  BOOST_TEST(!has("state/570.1-to-595.4.html"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
