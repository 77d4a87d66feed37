// Nothing hangs silently, reads nothing silently or fills the disk.
#include <filesystem>
#include <tuple>
#include "tests/tool/stored_runs.hpp"
#include "tests/tool/workspace.hpp"
#include "tool/supervise/cpu_quota.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(limits, Workspace)

BOOST_AUTO_TEST_CASE(a_pipe_on_standard_input_is_refused_whenever_it_fills) {
  for (const char* producer : {"echo prompt", "(sleep 0.3; echo prompt)"}) {
    program = script("piping",
                     std::string(producer) + " | " CUPERTURB " run -p none --runs 30 sleep 0.1");
    check_refusal({}, "--input");
  }
}

BOOST_AUTO_TEST_CASE(a_program_that_needs_the_terminal_is_told_so,
                     *boost::unit_test::precondition(Installed{"script"})) {
  const std::string asking = script("asking", "stty sane </dev/tty");
  program = script("in-terminal", "exec script -qec '" CUPERTURB " run --quick -p none " + asking +
                                      "' /dev/null </dev/null");
  const CommandResult result = invoke({});
  BOOST_TEST(result.status == 2);
  CHECK_CONTAINS(result.out, "needs the terminal");
}

BOOST_AUTO_TEST_CASE(long_output_is_cut_and_its_figures_are_kept) {
  const std::string noise = "head -c 3000000 /dev/zero | tr '\\0' .; echo; ";
  const std::string talking = script("talking", noise + "echo 42 samples/s; " + noise);
  const Answer answer = ask({"run", "--quick", "--warmup", "0", "-p", "none", "-o", "out",
                             "--metric", "rate:higher=([0-9.]+) samples/s", talking});
  BOOST_TEST(answer.evidence("slowdown", "rate").at("baseline").get<double>() == 42.0,
             boost::test_tools::tolerance(1e-9));
  BOOST_TEST(std::filesystem::file_size(folder / "out/runs/001-baseline/stdout") < 4'200'000U);
  CHECK_CONTAINS(ask({"report", "out", "--metric", "late=(\\d+) s"})["warnings"].dump(),
                 "two ends");
}

BOOST_AUTO_TEST_CASE(processes_with_nothing_to_tell_share_one_file) {
  const std::string forking = script("forking", "for i in $(seq 100); do /bin/true; done");
  BOOST_TEST(ask({"run", "--quick", "-p", "none", "-o", "out", forking}).status("crash") ==
             "ruled-out");
  std::uintmax_t bytes = 0;
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "out/runs/001-warmup")) {
    bytes += entry.file_size();
    ++files;
  }
  BOOST_TEST(files <= 7U);
  BOOST_TEST(bytes < 100 * 1000U);
}

BOOST_AUTO_TEST_CASE(a_trace_with_room_to_spare_loses_none_of_those_packed_after_it) {
  const std::string growing = script("growing", R"(
for _ in 1 2 3; do /bin/true & wait; truncate -s +4096 "$CUPERTURB_TRACE_DIR/witness-$!.cptrace"; done)");
  const Answer answer = ask({"run", "--quick", "-p", "none", growing});
  BOOST_TEST(!contains(answer["warnings"].dump(), "cuperturb trace"), answer["warnings"]);
  BOOST_TEST(answer.status("crash") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(resuming_refuses_another_setting_or_program) {
  const std::string body = "echo >>count; [ \"$(wc -l <count)\" != 6 ]";
  const std::string job = script("job", body);
  BOOST_TEST_REQUIRE(invoke({"run", "--runs", "3", "-p", "none", "--prepare", job, "-o", "out",
                             "sh", script("app", "true"), "count"})
                         .status == 2);
  for (const auto& [name, difference] :
       {std::pair{"CUDA_LAUNCH_BLOCKING", "CUDA_LAUNCH_BLOCKING was unset and is 1"},
        {"TORCHINDUCTOR_MAX_AUTOTUNE", "the variable TORCHINDUCTOR_MAX_AUTOTUNE"}}) {
    variables = {{name, "1"}};
    check_refusal({"run", "--resume", "out"}, difference);
  }
  variables.clear();
  std::ignore = script("app", "true # rebuilt");
  check_refusal({"run", "--resume", "out"}, "app has changed");
  std::ignore = script("app", "true");
  BOOST_TEST(ask({"run", "--resume", "out"})["experiment"].at("rounds") == 3);
}

BOOST_AUTO_TEST_CASE(the_tightest_quota_of_either_cgroup_version_is_read) {
  const auto put = [this](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((folder / name).parent_path());
    write_file(folder / name, text);
  };
  put("proc/self/cgroup", "4:cpuset:/other\n3:cpu,cpuacct:/docker/box\n0::/pod/job\n");
  put("proc/self/mountinfo", "30 2 0:26 / /v2 rw shared:4 - cgroup2 cgroup2 rw\n");
  put("v2/pod/job/cpu.max", "max 100000\n");
  BOOST_TEST(!read_cpu_quota(folder.path()));
  put("v2/pod/cpu.max", "150000 100000\n");
  put("v2/pod/cpu.stat", "nr_periods 9\nnr_throttled 7\nthrottled_usec 300\n");
  const CpuQuota second_version = read_cpu_quota(folder.path()).value();
  BOOST_TEST(second_version.cpus == 1.5);
  BOOST_TEST(second_version.throttled == 300 * microsecond);

  put("proc/self/mountinfo", "31 2 0:27 /docker/box /v1 rw - cgroup cgroup rw,cpu,cpuacct\n");
  put("v1/cpu.cfs_quota_us", "25000\n");
  put("v1/cpu.cfs_period_us", "100000\n");
  put("v1/cpu.stat", "nr_periods 9\nnr_throttled 8\nthrottled_time 500\n");
  const CpuQuota first_version = read_cpu_quota(folder.path()).value();
  BOOST_TEST(first_version.cpus == 0.25);
  BOOST_TEST(first_version.throttled_periods == 8U);
  BOOST_TEST(first_version.throttled == 500);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
