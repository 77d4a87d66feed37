// Interrupts, leftover processes, standard input, and progress on a terminal.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "tests/tool/stored_runs.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(process_control, Workspace)

namespace {

// When profiled, it leaves its process group, ignores SIGTERM, and lists its processes in "pids".
constexpr const char* stubborn_body = R"(
[ -n "$PROFILED" ] || exit 0
trap '' TERM
setsid sleep 600 &
echo $$ $! >pids.part; mv pids.part pids
wait)";

/// What `command` writes to its standard error when that is a terminal.
std::string shown_on_a_terminal(Words command) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  BOOST_TEST_REQUIRE((terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0));
  command.insert(command.begin(), {"sh", "-c", R"(exec "$@" 2>"$0")", ptsname(terminal)});
  const CommandResult result = run_command(command);
  BOOST_TEST_REQUIRE(result.status == 0);
  BOOST_TEST(!contains(result.out, "\033"));
  std::string shown;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = ::read(terminal, block.data(), block.size())) > 0;) {
    shown.append(block.data(), count);
  }
  close(terminal);
  return shown;
}

}  // namespace

BOOST_AUTO_TEST_CASE(an_interrupt_ends_everything_and_reports_what_there_is) {
  RunningCommand run(command({"run", "--format", "json", "--fail-on", "any", "-p", "PROFILED=1",
                              "-o", "out", script("stubborn", stubborn_body)}));
  wait_for_file(folder / "pids");
  run.send(SIGINT);
  const CommandResult result = run.wait();
  BOOST_TEST(result.status == 130);
  check_all_have_ended(read("pids"), 2);

  const Answer answer(result.out);
  BOOST_TEST(answer["experiment"].at("stop_reason") == "interrupted");
  BOOST_TEST(answer.kinds_with("found") == "");
  BOOST_TEST(answer.kinds_with("ruled-out") == "");
  BOOST_TEST(ask({"report", "out"})["findings"] == answer["findings"]);
}

BOOST_AUTO_TEST_CASE(a_timeout_ends_everything) {
  const Answer answer = ask({"run", "--quick", "--timeout", "1.5", "-p", "PROFILED=1",
                             script("stubborn", stubborn_body)});
  BOOST_TEST(answer.evidence("hang", "runs timed out").at("profiled") == 1);
  check_all_have_ended(read("pids"), 2);
}

BOOST_AUTO_TEST_CASE(a_killed_experiment_can_still_be_reported) {
  const std::string waiting =
      script("waiting", "[ -z \"$PROFILED\" ] || { touch began; exec sleep 600; }");
  RunningCommand run(command({"run", "-p", "PROFILED=1", "-o", "out", waiting}));
  wait_for_file(folder / "began");
  run.send(SIGKILL);
  BOOST_TEST(run.wait().status == 128 + SIGKILL);
  CHECK_CONTAINS(ask({"report", "out"})["warnings"].dump(), "was killed");
}

BOOST_AUTO_TEST_CASE(every_run_reads_a_redirected_input_from_its_start) {
  write_file(folder / "input", "needle\n");
  Words words =
      command({"run", "--runs", "2", "-p", "none", "--fail-on", "crash", "grep", "needle"});
  words.insert(words.begin(), {"sh", "-c", R"(exec "$@" <"$0")", folder / "input"});
  const CommandResult result = run_command(words);
  BOOST_TEST(result.status == 0, result.err);
}

BOOST_AUTO_TEST_CASE(progress_shows_on_a_terminal_only_and_is_wiped_at_the_end) {
  const Words arguments{"run", "--runs", "2", "-p", "none", "true"};
  const std::string shown = shown_on_a_terminal(command(arguments));
  CHECK_CONTAINS(shown, " s left");
  CHECK_CONTAINS(shown, "round 2: baseline");
  BOOST_TEST(shown.ends_with("\r\033[K"));
  BOOST_TEST(invoke(arguments).err == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
