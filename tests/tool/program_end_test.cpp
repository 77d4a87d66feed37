// Runs in which the program and the process that was started do not end together.
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(program_end, Workspace)

BOOST_AUTO_TEST_CASE(a_crash_that_the_profiler_hides_is_no_speedup) {
  const std::string hiding = script("hiding", "PROFILED=1 \"$@\"; exit 0");
  const std::string fragile = script("fragile", "[ -z \"$PROFILED\" ] || kill -KILL $$; sleep 0.1");
  const Answer answer = ask({"run", "--runs", "5", "-p", hiding, fragile});
  BOOST_TEST(answer.kinds_with("found") == "crash");
  BOOST_TEST(answer.kinds_with("ruled-out") == "");
  CHECK_CONTAINS(answer.summary("crash"), "the process fragile is killed by signal 9");
}

BOOST_AUTO_TEST_CASE(nor_is_an_early_exit_with_an_error) {
  const std::string hiding = script("hiding", "PROFILED=1 \"$@\"; exit 0");
  const std::string fragile = script("fragile", "[ -z \"$PROFILED\" ] || exit 3; sleep 0.1");
  const Answer answer = ask({"run", "--runs", "5", "-p", hiding, fragile});
  BOOST_TEST(answer.kinds_with("found") == "crash");
  BOOST_TEST(answer.kinds_with("ruled-out") == "");
  CHECK_CONTAINS(answer.summary("crash"), "exits with status 3");
}

BOOST_AUTO_TEST_CASE(a_profiler_that_fails_afterwards_has_not_made_the_program_fail) {
  for (const auto& [failure, text] : {std::pair{"exit 3", "exits with status 3"},
                                      {"exit 255", "exits with status 255"},
                                      {"kill -KILL $$", "is killed by signal 9"}}) {
    const std::string failing = script("failing", std::string("\"$@\"; ") + failure);
    const Answer answer = ask({"run", "--runs", "2", "-p", failing, "sleep", "0.01"});
    BOOST_TEST(answer.kinds_with("found") == "");
    BOOST_TEST(answer.status("crash") == "inconclusive");
    CHECK_CONTAINS(answer.summary("crash"), std::string("but then the profiler ") + text);
  }
}

BOOST_AUTO_TEST_CASE(a_profiler_may_end_before_the_program) {
  const Answer answer = ask({"run", "--runs", "2", "-p",
                             script("leaving", "echo $$ >profile; \"$@\" &"), "sleep", "0.1"});
  BOOST_TEST(answer.status("crash") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(a_child_that_outlives_its_parent_is_timed) {
  const std::string forking = script("forking", "sleep \"${PAUSE:-0.01}\" &");
  const Answer answer = ask({"run", "--runs", "2", "-p", "PAUSE=0.5", forking});
  BOOST_TEST(answer.evidence("slowdown", "program time").at("profiled") > 0.4e9);
  BOOST_TEST(answer.status("slowdown") != "ruled-out");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
