#include "tool/cli/help.hpp"

#include "analysis/read/file_content.hpp"
#include "tests/package/printed_help.hpp"
#include "tool/supervise/shell_words.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(help)

constexpr const char* man_page = BUILD_DIR "/packaging/cuperturb.1";

BOOST_AUTO_TEST_CASE(options_stand_in_two_columns_with_two_blanks_between) {
  const Syntax syntax{
      "walk", "", "Walks.", {{"output,o", "DIR", "where to"}, {"slow", nullptr, "take time"}}};
  BOOST_TEST(help_text(syntax) ==
             "Usage: cuperturb walk [OPTION]...\n\nWalks.\n\nOptions:\n"
             "  -o, --output DIR  where to\n"
             "      --slow        take time\n"
             "  -h, --help        show this help\n");
}

BOOST_AUTO_TEST_CASE(the_version_is_that_of_the_project) {
  BOOST_TEST(run_command({CUPERTURB, "--version"}).out == "cuperturb " CUPERTURB_VERSION "\n");
}

BOOST_AUTO_TEST_CASE(the_kinds_of_a_gate_are_listed) {
  for (const std::string& text : {help_of("compare"), read_file(man_page)}) {
    BOOST_TEST(contains(text, "starvation,"));
    BOOST_TEST(contains(text, " missing,"));
  }
  BOOST_TEST(!contains(help_of("run"), " missing,"));
}

BOOST_AUTO_TEST_CASE(every_command_has_examples_that_parse) {
  for (const std::string& command : listed_commands()) {
    const Words examples = matches_in(help_of(command), "\n  (cuperturb [^\n]*)");
    BOOST_TEST(!examples.empty(), command << " has no example");
    for (const std::string& example : examples) {
      Words words = split_shell_words(example);
      BOOST_TEST_REQUIRE(words.at(1) == command);
      words.front() = CUPERTURB;
      // The whole line is parsed before --help is heeded.
      words.insert(words.begin() + 2, "--help");
      const CommandResult parsed = run_command(words);
      BOOST_TEST(parsed.status == 0, example << ": " << parsed.err);
    }
  }
  BOOST_TEST(run_command({CUPERTURB, "run", "--help", "--no-such-option"}).status == 2);
}

BOOST_AUTO_TEST_CASE(the_man_page_has_every_option_and_example_under_its_command) {
  std::string page = read_file(man_page);
  page = std::regex_replace(page, std::regex(R"(\\f[BR]|\\&|\\(?=-))"), "");
  page = std::regex_replace(page, std::regex(R"(\\\(aq)"), "'");
  for (const std::string& command : listed_commands()) {
    const std::size_t begin = page.find("\"\ncuperturb " + command + " [OPTION]...");
    BOOST_TEST_REQUIRE(begin != std::string::npos, "no section on " << command);
    const std::string section = page.substr(begin, page.find("\n.SH", begin) - begin);
    BOOST_TEST(matches_in(section, R"(\.TP\n(?:-., )?(--[a-z-]+))") == options_of(command),
               boost::test_tools::per_element());
    for (const std::string& example : matches_in(help_of(command), "\n  (cuperturb [^\n]*)")) {
      BOOST_TEST(contains(section, "\n" + example + "\n"), "the man page lacks " << example);
    }
  }
}

boost::test_tools::assertion_result has_groff(boost::unit_test::test_unit_id) {
  boost::test_tools::assertion_result result(run_command({"env", "groff", "--version"}).status ==
                                             0);
  result.message() << "groff is not installed";
  return result;
}

BOOST_AUTO_TEST_CASE(groff_has_no_complaint, *boost::unit_test::precondition(has_groff)) {
  const CommandResult result = run_command({"groff", "-man", "-Tutf8", "-ww", "-z", man_page});
  BOOST_TEST(result.status == 0);
  BOOST_TEST(result.err.empty(), result.err);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
