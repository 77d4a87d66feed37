// Starting ranks: what launchers differ in, and what can go wrong.
#include <csignal>

#include "tests/tool/stored_runs.hpp"
#include "tool/experiment/ranks/launchers.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(launchers, Workspace)

BOOST_AUTO_TEST_CASE(the_innermost_launcher_gives_the_rank) {
  variables = {{"SLURM_PROCID", "1"}, {"SLURM_NTASKS", "10"}};
  const auto check = [&](const Environment& inner, int rank, int count) {
    variables.insert(inner.begin(), inner.end());
    BOOST_TEST(rank_identity(variables).rank == rank);
    BOOST_TEST(rank_identity(variables).count.value_or(0) == count);
  };
  check({}, 1, 10);
  check({{"RANK", "2"}, {"WORLD_SIZE", "20"}}, 2, 20);
  check({{"SLURM_STEP_NUM_TASKS", "30"}}, 1, 30);
  check({{"PMI_RANK", "4"}, {"PMI_SIZE", "40"}}, 4, 40);
  check({{"OMPI_COMM_WORLD_RANK", "5"}, {"OMPI_COMM_WORLD_SIZE", "50"}}, 5, 50);
  check({{"TORCHELASTIC_RUN_ID", "none"}}, 2, 20);
}

BOOST_AUTO_TEST_CASE(torchrun_is_told_that_the_agent_is_no_python_script) {
  const std::string torchrun = script("torchrun", R"(
[ "$1 $2" = "--no-python --nproc-per-node=2" ] || { echo "SyntaxError" >&2; exit 1; }
shift 2
export TORCHELASTIC_RUN_ID=none WORLD_SIZE=2 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1
RANK=1 "$@" </dev/null & RANK=0 "$@"; wait)");
  write_file(folder / "input", "for rank 0\n");
  for (const char* options : {" --nproc-per-node=2", " --no-python --nproc-per-node=2"}) {
    std::filesystem::remove_all(folder / "out");
    const Answer answer = ask({"run", "--quick", "-o", "out", "-p", "none", "--input", "input",
                               "--launcher", torchrun + options, "cat"});
    BOOST_TEST(statuses_by_rank(answer, "crash") == "ruled-out ruled-out");
    BOOST_TEST(read(folders_of(*this, "profiled").front() + "/rank-0/stdout") == "for rank 0\n");
  }
  check_refusal({"run", "-p", "none", "--launcher", torchrun, "train.py"}, "'python train.py'");
}

BOOST_AUTO_TEST_CASE(a_launch_that_cannot_work_names_its_cause) {
  const std::string srun = stand_in_launcher(*this, 2);
  const std::string refusing = script("refusing", "echo 'no slots' >&2; echo ---- >&2; exit 1");
  const std::string twice = script("twice", R"(export RANK=0; "$@" && "$@")");
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"--launcher", " ", "true"}, "--launcher needs a command"},
      {{"--launcher", "no-such-launcher -n 2", "true"}, "the launcher 'no-such-launcher' is not"},
      {{"--ranks", "0", "true"}, "--ranks needs --launcher"},
      {{"--launcher", srun, "--ranks", "3-1", "true"}, "--ranks needs a list"},
      {{"--launcher", srun, "--ranks", "2", "true"},
       "names rank 2, but the launcher starts only 2"},
      {{"--launcher", refusing, "true"}, "starts no rank; it exits with status 1: \"no slots\""},
      {{"--launcher", "env -i", "true"}, "the launcher gives no rank"},
      {{"--launcher", twice, "true"}, "starts rank 0 more than once"},
      {{"--launcher", srun, "no-such-program"}, "cannot start 'no-such-program'"},
      {{"--launcher", srun, "sh", "-c", "echo oops >&2; exit $SLURM_PROCID"},
       "rank 1 of 'sh' exits with status 1: \"oops\""},
      {{"--launcher", srun, "-p", refusing, "sleep", "0"}, "never starts 'sleep'"}};
  for (auto [arguments, message] : mistakes) {
    arguments.insert(arguments.begin(), {"run", "-p", "none"});
    check_refusal(arguments, message);
  }
  check_refusal({"agent"}, "starts for each rank");
  check_refusal({"agent", "absent", "baseline", "none"}, "a folder that all nodes share");
}

BOOST_AUTO_TEST_CASE(ranks_do_not_outlive_a_cuperturb_that_is_killed) {
  const std::string job = script("job", R"(exec 9>held; flock -s 9
setsid sleep 600 & touch began; wait)");
  RunningCommand run(
      command({"run", "-p", "none", "--launcher", stand_in_launcher(*this, 2), job}));
  wait_for_file(folder / "began");
  run.send(SIGKILL);
  BOOST_TEST(run.wait().status == 128 + SIGKILL);
  BOOST_TEST(run_command({"flock", "--timeout", "60", folder / "held", "true"}).status == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
