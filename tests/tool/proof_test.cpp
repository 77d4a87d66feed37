// No clean bill without evidence.
#include <filesystem>
#include "tests/tool/stored_runs.hpp"
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(clean_bills, Workspace)

BOOST_AUTO_TEST_CASE(a_worker_that_dies_is_a_crash_although_its_parent_succeeds) {
  for (const auto& [failure, text] : {std::pair{"kill -SEGV $$", "is killed by signal 11"},
                                      {"kill -KILL $$", "is killed by signal 9"},
                                      {"exit 1", "exits with status 1"}}) {
    const std::string worker = script("worker", std::string("[ -z \"$TOOL_ON\" ] || ") + failure);
    const std::string pool = script("pool", "for _ in 1 2; do " + worker + "; done; exit 0");
    const Answer answer = ask({"run", "--runs", "2", "-p", "TOOL_ON=1", pool});
    BOOST_TEST(answer.kinds_with("found") == "crash");
    BOOST_TEST(answer.kinds_with("ruled-out") == "");
    CHECK_CONTAINS(answer.summary("crash"), std::string("the process worker ") + text);
  }
}

BOOST_AUTO_TEST_CASE(a_poll_that_fails_more_often_is_no_crash) {
  const std::string polling =
      script("polling", "[ -z \"$OMP_PLACES\" ] || /bin/sh -c 'exit 7'; /bin/sh -c 'exit 0'; true");
  BOOST_TEST(ask({"run", "--runs", "2", "-p", "OMP_PLACES=1", polling}).status("crash") ==
             "ruled-out");
}

BOOST_AUTO_TEST_CASE(a_pool_that_sometimes_ends_its_worker_first_is_healthy) {
  const std::string pool = script("pool", R"(
[ -z "$OMP_PLACES" ] || [ -e raced ] || { touch raced; early=1; }
sleep 0.1 &
[ -z "$early" ] || { sleep 0.03; kill $!; }
wait)");
  BOOST_TEST(ask({"run", "--runs", "3", "-p", "OMP_PLACES=cores", pool}).status("crash") ==
             "ruled-out");
}

BOOST_AUTO_TEST_CASE(a_worker_that_dies_in_both_arms_clears_nothing) {
  const std::string pool = script("pool", script("worker", "kill -SEGV $$") + "; exit 0");
  const Answer answer = ask({"run", "--quick", "-p", "none", pool});
  BOOST_TEST(answer.kinds_with("ruled-out") + answer.kinds_with("found") == "");
  CHECK_CONTAINS(answer.summary("crash"),
                 "even without the profiler, the process worker is killed");
}

BOOST_AUTO_TEST_CASE(results_that_turn_to_nan_clear_nothing) {
  const Answer answer = ask(
      {"run", "--runs", "2", "-p", "OMP_PLACES=nan", "sh", "-c", "echo sum ${OMP_PLACES:-41.5}"});
  BOOST_TEST(answer.kinds_with("ruled-out") == "");
  CHECK_CONTAINS(answer.summary("crash"), "prints NaN");
}

BOOST_AUTO_TEST_CASE(a_program_that_shuns_the_witness_clears_nothing) {
  const std::string shy = script("shy", "case $LD_PRELOAD in *witness*) exit 1; esac; echo result");
  const std::string job = script("job", shy + " | tee log");
  for (const Words& rounds : {Words{"--runs", "2"}, Words{"--quick", "--"}}) {
    const Answer answer = ask({"run", "-p", "none", rounds[0], rounds[1], job});
    BOOST_TEST(answer.kinds_with("ruled-out") == "");
    CHECK_CONTAINS(answer.summary("crash"), "behaves differently with the witness");
  }
}

BOOST_AUTO_TEST_CASE(the_address_sanitizer_is_told_that_the_witness_is_harmless) {
  variables["ASAN_OPTIONS"] = "detect_leaks=0";
  BOOST_TEST_REQUIRE(
      invoke({"run", "--quick", "-p", "none", "-o", "out", "printenv", "ASAN_OPTIONS"}).status ==
      0);
  BOOST_TEST(read("out/runs/001-warmup/stdout") == "verify_asan_link_order=0:detect_leaks=0\n");
}

BOOST_AUTO_TEST_CASE(a_profiler_must_leave_a_sign) {
  const auto activity_under = [this](const std::string& profiler) -> std::string {
    const Answer answer = ask({"run", "--runs", "2", "-p", profiler, "sleep", "0.01"});
    const Json& activity = answer["experiment"].at("profilers").at(0).at("activity");
    BOOST_TEST(activity.is_null() == answer.kinds_with("ruled-out").empty(), profiler);
    return activity.is_null() ? "" : activity;
  };
  const ScratchFolder elsewhere;
  const std::string writing = script("writing", "out=$1; shift; \"$@\"; echo $$ >\"$out.data\"");
  BOOST_TEST(activity_under("MISSPELT=1") == "");
  BOOST_TEST(activity_under(script("idle", "exec \"$@\"")) == "");
  BOOST_TEST(activity_under(writing + " {run}/own") == "it wrote own.data");
  BOOST_TEST(activity_under(writing + " here") == "it wrote here.data");
  BOOST_TEST(activity_under(writing + " " + (elsewhere / "far").string()) == "it wrote far.data");
  CHECK_CONTAINS(activity_under("LD_PRELOAD=" PINNING_TOOL), "libpinning_tool.so");
  CHECK_CONTAINS(activity_under("nice -n 1"), "nothing to collect");
}

BOOST_AUTO_TEST_CASE(a_tracer_is_a_sign, *boost::unit_test::precondition(Installed{"strace"})) {
  const Answer answer = ask({"run", "--quick", "-p", "strace -c", "sleep", "0.2"});
  BOOST_TEST(answer["experiment"].at("profilers").at(0).at("activity") ==
             "a tracer was attached to the program");
}

BOOST_AUTO_TEST_CASE(nsys_without_a_report_has_collected_nothing) {
  const std::string nsys = script("nsys",
                                  "while [ \"$1\" != sleep ]; do shift || exit 0; done; \"$@\"; "
                                  "printf 'Generated:\\n\\tNo reports were generated\\n'");
  for (const auto& [command, reason] :
       {std::pair{"", "wrote no report"}, {" launch", "'nsys launch'"}}) {
    const Answer answer = ask({"run", "--quick", "-p", nsys + command, "sleep", "0.01"});
    BOOST_TEST(answer.kinds_with("ruled-out") == "");
    CHECK_CONTAINS(answer.summary("crash"), reason);
  }
  CHECK_CONTAINS(invoke({"run", "--quick", "-p", nsys, "sleep", "0.3"}).out,
                 "Nothing could be ruled out");
}

BOOST_AUTO_TEST_CASE(a_trace_that_is_gone_is_noticed) {
  BOOST_TEST_REQUIRE(
      invoke({"run", "--runs", "2", "-p", "none", "-o", "out", script("job", "sleep 0; true")})
          .status == 0);
  for (const auto& run : std::filesystem::directory_iterator(folder / "out/runs")) {
    std::filesystem::remove(run.path() / "quiet.cptraces");
  }
  const Answer answer = ask({"report", "out"});
  BOOST_TEST(answer.kinds_with("ruled-out") == "");
  CHECK_CONTAINS(answer["warnings"].dump(), "quiet.cptraces is gone");
}

BOOST_AUTO_TEST_CASE(a_program_in_a_containers_daemon_clears_nothing) {
  const Words run{"run", "--quick", "-p", "none", "--fail-on", "any", script("docker", "true"),
                  "run", "image"};
  const CommandResult result = invoke(run);
  BOOST_TEST(result.status == 3);
  CHECK_CONTAINS(result.out, "runs in a container");
}

BOOST_AUTO_TEST_CASE(a_rank_without_the_profiler_does_not_clear_it) {
  BOOST_TEST_REQUIRE(invoke({"run", "--quick", "--launcher", stand_in_launcher(*this, 3), "--ranks",
                             "0", "-p", "nice", "-o", "out", "true"})
                         .status == 0);
  BOOST_TEST(ask({"report", "out", "--rank", "2"}).kinds_with("ruled-out") == "");
  BOOST_TEST(ask({"report", "out", "--rank", "0"}).status("crash") == "ruled-out");
  CHECK_CONTAINS(invoke({"report", "out", "--rank", "2"}).out, "Rank 2 was not profiled.");
}

BOOST_AUTO_TEST_CASE(an_outer_jobs_rank_does_not_hide_the_launchers_own) {
  variables = {{"SLURM_PROCID", "0"}, {"SLURM_STEP_NUM_TASKS", "1"}, {"SLURM_NTASKS", "1"}};
  for (const std::string name : {"RANK", "PALS_RANKID", "MV2_COMM_WORLD_RANK"}) {
    const std::string launcher =
        script("launcher", "for rank in 0 1; do " + name + "=$rank \"$@\" & done; wait");
    BOOST_TEST(
        ask({"run", "--quick", "--launcher", launcher, "-p", "none", "true"})["experiment"].at(
            "ranks") == 2,
        name);
  }
}

BOOST_AUTO_TEST_CASE(memory_that_a_profiler_keeps_in_the_program_is_found) {
  const Answer answer =
      ask({"run", "--runs", "2", "-p", std::string("LD_PRELOAD=") + HOARDING_TOOL, "sleep", "0.3"});
  BOOST_TEST_REQUIRE(answer.status("memory-growth") == "found");
  BOOST_TEST(answer.evidence("memory-growth", "host memory").at("profiled") > 300 << 20);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
