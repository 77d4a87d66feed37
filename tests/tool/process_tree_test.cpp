// Programs and profilers that are more than one process or thread.
#include <csignal>

#include "tests/tool/stored_runs.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(process_trees, Workspace)

BOOST_AUTO_TEST_CASE(a_profiler_that_writes_after_the_program_exits_is_waited_for) {
  // It goes on in the background, for longer than an idle process would be left alone.
  const std::string profiler = script("profiler", R"("$@"
{ for page in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15; do sleep 0.1; echo $page; done; echo written; } &)");
  const Answer answer =
      ask({"run", "--quick", "--grace", "0.6", "-o", "out", "-p", profiler, "sleep", "0"});
  const std::string run = folders_of(*this, "profiled").front();
  BOOST_TEST(read(run + "/stdout").ends_with("written\n"));
  const Json seen = supervision_in(*this, run);
  BOOST_TEST(seen.at("leftovers_ended") == 0);
  // The three times are parts of the whole, and the writing is in the last.
  const Json& measurements = answer["experiment"].at("profilers").at(0).at("measurements");
  BOOST_TEST_REQUIRE(measurements.at(1).at("metric") == "shut-down");
  const double shut_down = measurements.at(1).at("profiled");
  const auto until_the_end = [&seen](const char* from) {
    return static_cast<double>(seen.at("all_ended_ns").get<std::int64_t>() -
                               seen.at(from).get<std::int64_t>());
  };
  BOOST_TEST(shut_down >= until_the_end("root_ended_ns"));
  BOOST_TEST(measurements.at(0).at("profiled").get<double>() + shut_down +
                     answer.evidence("slowdown", "program time").at("profiled").get<double>() ==
                 until_the_end("started_ns"),
             boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(daemons_that_outlive_a_run_are_ended_with_a_warning) {
  const std::string profiler =
      script("profiler", R"(setsid sleep 600 & echo $! >>pids; "$@"; echo $$ >profile)");
  const std::string leaky = script("leaky", "setsid sleep 601 & echo $! >>pids");
  const Answer answer =
      ask({"run", "--quick", "--warmup", "0", "--grace", "0.1", "-p", profiler, leaky});
  BOOST_TEST(answer.status("hang") == "ruled-out");
  CHECK_CONTAINS(answer["warnings"].dump(), "outlived the run");
  check_all_have_ended(read("pids"), 3);
}

BOOST_AUTO_TEST_CASE(an_interrupt_ends_daemons_that_ignore_it_and_keep_forking) {
  const std::string breeder = script("breeder", R"(trap '' INT TERM
while :; do sleep 600 & echo $! >>pids; touch began; sleep 0.02; done)");
  const std::string parent = script("parent", "(setsid " + breeder + " & echo $! >>pids)");
  RunningCommand run(command({"run", "-p", "none", parent}));
  wait_for_file(folder / "began");
  run.send(SIGINT);
  BOOST_TEST(run.wait().status == 130);
  check_all_have_ended(read("pids"), 1);
}

BOOST_AUTO_TEST_CASE(an_interrupt_ends_prepare) {
  RunningCommand run(command(
      {"run", "-p", "none", "--prepare", "echo $$ >pids; touch began; exec sleep 600", "true"}));
  wait_for_file(folder / "began");
  run.send(SIGINT);
  BOOST_TEST(run.wait().status == 130);
  check_all_have_ended(read("pids"), 1);
}

BOOST_AUTO_TEST_CASE(many_threads_are_no_finding_unless_they_are_pinned,
                     *boost::unit_test::precondition(has_two_cpus)) {
  const Answer answer =
      ask({"run", "--quick", "-p", "none", "-p", pinning_wrapper(), MANY_THREADS});
  BOOST_TEST(answer.status("affinity", "none") == "ruled-out");
  BOOST_TEST(answer.status("affinity", pinning_wrapper()) == "found");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
