// Bad usage and input get one clear message and exit status 2, before anything is run.
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(usage, Workspace)

BOOST_AUTO_TEST_CASE(the_command_must_be_known) {
  check_refusal({}, "no command given");
  check_refusal({"rnu"}, "unknown command 'rnu'");
  check_refusal({"--verbose"}, "unknown option '--verbose'");
}

BOOST_AUTO_TEST_CASE(every_command_is_listed_and_has_help) {
  const CommandResult overview = invoke({"--help"});
  BOOST_TEST(overview.status == 0);
  for (const std::string name : {"run", "record", "report", "suite", "doctor", "demo"}) {
    CHECK_CONTAINS(overview.out, "\n  " + name + " ");
    const CommandResult help = invoke({name, "--help"});
    BOOST_TEST(help.status == 0);
    CHECK_CONTAINS(help.out, "Usage: cuperturb " + name);
    check_refusal({name, "--no-such-option"}, "'--no-such-option'");
  }
  BOOST_TEST(invoke({"--version"}).out.starts_with("cuperturb "));
  BOOST_TEST(std::filesystem::is_empty(folder.path()));
}

BOOST_AUTO_TEST_CASE(the_program_must_be_there_and_executable) {
  write_file(folder / "plain-file", "");
  const std::string local = script("local-program", "true");
  check_refusal({"run", "-p", "none"}, "no program given");
  check_refusal({"run", "-p", "none", "--"}, "no program given");
  check_refusal({"run", "-p", "none", "--", "no-such-program"}, "is not on the PATH");
  check_refusal({"run", "-p", "none", "--", "./no-such-program"}, "does not exist");
  check_refusal({"run", "-p", "none", "--", "./plain-file"}, "is not executable");
  check_refusal({"run", "-p", "none", "--", "./"}, "is a folder");
  check_refusal({"run", "-p", "none", "--", "local-program"}, "did you mean " + local);
  check_refusal({"record", "--", "no-such-program"}, "is not on the PATH");
  BOOST_TEST(!has("cuperturb-out"));
}

BOOST_AUTO_TEST_CASE(bad_options_are_refused_before_the_program_runs) {
  write_file(folder / "file", "");
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"-p", "no-such-profiler --trace"}, "the profiler 'no-such-profiler' is not on the PATH"},
      {{"-p", "cupti-seral"}, "is not a preset (none, cupti"},
      {{"-p", " "}, "the profiler is empty"},
      {{"-p", "env 'A=1"}, "quote is never closed"},
      {{"-p", "none"}, "given twice"},
      {{"-o", "file/result"}, "cannot write to file/result"},
      {{"-o", "file"}, "is not a folder"},
      {{"--run", "3"}, "'--run'"},
      {{"--runs", "0"}, "--runs needs a whole number"},
      {{"--runs", "2.5"}, "--runs needs a whole number"},
      {{"--runs", "2", "--runs", "3"}, "more than once"},
      {{"--runs", "2", "--quick"}, "give only one"},
      {{"--seed", "18446744073709551616"}, "--seed needs a whole number"},
      {{"--threshold", "0"}, "--threshold needs a number above 0"},
      {{"--timeout", "nan"}, "--timeout needs a number above 0"},
      {{"--max-time", "5s"}, "--max-time needs a number above 0"},
      {{"--format", "yaml"}, "unknown format 'yaml'"},
      {{"--fail-on", "affinity,slowness"}, "no kind 'slowness'"},
      {{"--metric", "step"}, "is not NAME=REGEX"},
      {{"--metric", "step=([0-9"}, "is not a regular expression"},
      {{"--metric", "step=[0-9]+"}, "put the number in parentheses"},
  };
  for (const auto& [options, message] : mistakes) {
    Words arguments{"run", "-p", "none", "--", "touch", "ran"};
    arguments.insert(arguments.begin() + 1, options.begin(), options.end());
    check_refusal(arguments, message);
  }
  BOOST_TEST(!has("ran"));
  BOOST_TEST(!has("cuperturb-out"));
}

BOOST_AUTO_TEST_CASE(options_after_the_program_are_its_own) {
  const Answer answer = ask({"run", "--quick", "-p", "none", "echo", "--runs", "--", "-p", ""});
  BOOST_TEST(answer["experiment"].at("command") == Json({"echo", "--runs", "--", "-p", ""}));
}

BOOST_AUTO_TEST_CASE(an_existing_result_is_never_overwritten) {
  BOOST_TEST_REQUIRE(invoke({"run", "--quick", "-p", "none", "-o", "out", "true"}).status == 0);
  const std::string before = read("out/experiment.json");
  check_refusal({"run", "--quick", "-p", "none", "-o", "out", "touch", "ran"}, "never overwritten");
  check_refusal({"demo", "-o", "out"}, "never overwritten");
  BOOST_TEST(read("out/experiment.json") == before);
  BOOST_TEST(!has("ran"));
}

BOOST_AUTO_TEST_CASE(experiments_in_quick_succession_get_folders_of_their_own) {
  for (int run = 0; run < 3; ++run) {
    BOOST_TEST(invoke({"run", "--quick", "-p", "none", "true"}).status == 0);
  }
  BOOST_TEST(std::distance(std::filesystem::directory_iterator(folder / "cuperturb-out"), {}) ==
             3 + 1);
}

BOOST_AUTO_TEST_CASE(a_message_cannot_steer_the_terminal) {
  check_refusal({"run", "-p", "none", "--", "a\033[2J\nb"}, R"('a\x1b[2J\x0ab')");
}

BOOST_AUTO_TEST_CASE(output_that_cannot_be_written_is_an_error) {
  const CommandResult result = run_command({"sh", "-c", "\"$0\" --help >/dev/full", program});
  BOOST_TEST(result.status == 2);
  CHECK_CONTAINS(result.err, "cannot write to standard output");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
