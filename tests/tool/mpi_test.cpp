// Under real Open MPI and MPICH, on one node and on two.
#include <csignal>
#include <cstdio>

#include "tests/tool/stored_runs.hpp"

namespace cuperturb::testing {
namespace {

struct MpiWorkspace : Workspace {
  MpiWorkspace() {
    variables = {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                 {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                 {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                 {"OMPI_MCA_hwloc_base_binding_policy", "none"},
                 // Probing for fast networks takes longer than the tests.
                 {"OMPI_MCA_pml", "ob1"},
                 {"OMPI_MCA_btl", "self,tcp"},
                 {"OMPI_MCA_odls_base_sigkill_timeout", "0"}};
  }

  /// When profiled, each rank leaves a daemon that ignores SIGTERM and holds a lock, and waits.
  std::string stubborn = script("stubborn", R"([ -n "$PROFILED" ] || exit 0
trap '' TERM
exec 9>held; flock -s 9
setsid sleep 600 &
touch "began-$OMPI_COMM_WORLD_RANK"
if [ "$PROFILED$OMPI_COMM_WORLD_RANK" = crash1 ]; then
  until [ -e began-0 ]; do sleep 0.01; done
  kill -KILL $! $$
fi
wait)");

  void check_no_rank_is_left() const {
    BOOST_TEST(run_command({"flock", "--nonblock", folder / "held", "true"}).status == 0);
  }

  /// Fails, before the nodes are taken down, if a rank is left on one.
  [[nodiscard]] Answer ask_on_two_nodes(const Words& options) const {
    Words words{"env",
                "--chdir",
                folder.path(),
                TWO_NODES,
                "sh",
                "-c",
                R"("$@" && flock --nonblock held true)",
                "sh",
                program,
                "run",
                "--format",
                "json",
                "-o",
                "out",
                "--launcher",
                "mpirun.openmpi -H 10.0.0.2,10.0.0.3"};
    words.insert(words.end(), options.begin(), options.end());
    const CommandResult result = run_command(words, variables);
    BOOST_TEST_REQUIRE(result.status == 0, result.err);
    return Answer(result.out);
  }
};

constexpr Installed has_open_mpi{"mpirun.openmpi"};
constexpr const char* two_ranks = "mpirun.openmpi -np 2";

boost::test_tools::assertion_result can_make_nodes(boost::unit_test::test_unit_id) {
  const ScratchFolder scratch;
  const CommandResult result = run_command({"env", "--chdir", scratch.path(), TWO_NODES, "true"});
  if (result.status != 0) {
    std::printf("Skipping a test: namespaces cannot be made here: %s\n", result.err.c_str());
  }
  return result.status == 0;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(mpi, MpiWorkspace)

BOOST_AUTO_TEST_CASE(a_crash_names_its_rank_and_leaves_none_of_those_that_mpirun_kills,
                     *boost::unit_test::precondition(has_open_mpi)) {
  const Answer answer = ask({"run", "--quick", "--warmup", "0", "--launcher", two_ranks, "-p",
                             "PROFILED=crash", stubborn});
  BOOST_TEST(statuses_by_rank(answer, "crash") == "inconclusive found");
  CHECK_CONTAINS(answer.summary("crash"),
                 "Rank 1: A run that succeeds alone is killed by signal 9");
  check_no_rank_is_left();
}

BOOST_AUTO_TEST_CASE(an_interrupt_leaves_no_rank_alive,
                     *boost::unit_test::precondition(has_open_mpi)) {
  RunningCommand run(
      command({"run", "--format", "json", "--launcher", two_ranks, "-p", "PROFILED=1", stubborn}),
      variables);
  wait_for_file(folder / "began-0");
  wait_for_file(folder / "began-1");
  run.send(SIGINT);
  const CommandResult result = run.wait();
  BOOST_TEST(result.status == 130);
  BOOST_TEST(Answer(result.out).kinds_with("found") == "");
  check_no_rank_is_left();
}

BOOST_AUTO_TEST_CASE(mpich_ranks_are_told_apart,
                     *boost::unit_test::precondition(Installed{"mpirun.mpich"})) {
  const Answer answer = ask({"run", "--quick", "-o", "out", "--launcher", "mpirun.mpich -np 2",
                             "-p", "none", "sh", "-c", "echo $PMI_RANK"});
  BOOST_TEST(statuses_by_rank(answer, "crash") == "ruled-out ruled-out");
  BOOST_TEST(read(folders_of(*this, "profiled").front() + "/rank-1/stdout") == "1\n");
}

BOOST_AUTO_TEST_CASE(ranks_on_two_nodes_meet_and_keep_their_own_clocks,
                     *boost::unit_test::precondition(has_open_mpi) *
                         boost::unit_test::precondition(can_make_nodes) *
                         boost::unit_test::precondition(has_two_cpus)) {
  const Answer answer = ask_on_two_nodes(
      {"--quick", "--warmup", "0", "--ranks", "1", "-p", pinning_wrapper(), MPI_BARRIER});
  BOOST_TEST(statuses_by_rank(answer, "affinity") == "ruled-out found");
  const std::string run = folders_of(*this, "profiled").front();
  BOOST_TEST(read(run + "/rank-0/stdout") == "met 2 ranks\n");

  // The nodes' clocks are 11 days apart, and nothing of that shows in a result.
  constexpr double day_ns = 86'400e9;
  BOOST_TEST(supervision_in(*this, run + "/rank-1").at("started_ns").get<double>() -
                 supervision_in(*this, run + "/rank-0").at("started_ns").get<double>() >
             day_ns);
  for (const Json& rank : answer.finding("slowdown").at("ranks")) {
    BOOST_TEST(rank.at("evidence").at(0).at("profiled").get<double>() < day_ns);
  }
  BOOST_TEST(run_command({"grep", "-rE", "far-node|10\\.0\\.0\\.", folder / "out"}).out == "");
}

BOOST_AUTO_TEST_CASE(a_timeout_leaves_no_rank_alive_on_other_nodes,
                     *boost::unit_test::precondition(has_open_mpi) *
                         boost::unit_test::precondition(can_make_nodes)) {
  const Answer answer = ask_on_two_nodes(
      {"--quick", "--warmup", "0", "--timeout", "5", "-p", "PROFILED=1", stubborn});
  BOOST_TEST(has("began-1"));
  for (const Json& rank : answer.finding("hang").at("ranks")) {
    BOOST_TEST(rank.at("evidence").at(0).at("profiled") == 1);
  }
  BOOST_TEST(answer.status("crash") != "found");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
