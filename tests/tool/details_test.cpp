// The text of --details and of causes, whatever a program calls its kernels and ranges.
#include <sstream>

#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/tool/workspace.hpp"
#include "tool/formats/formats.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(details)

namespace {

/// It has a finding, a cause and an ncu command that all name the kernel.
Report report_naming(const std::string& name) {
  const Script program = [&name](ScriptedProcess& process) {
    process.in_range(name, in_steps([&name](ScriptedProcess& same) { same.launch(1, {name}); }));
  };
  return ScriptedExperiment{program, traced({.kernel_stretch = 2, .jitter = 0})}.report();
}

}  // namespace

BOOST_AUTO_TEST_CASE(tables_appear_only_when_asked_for) {
  const Report report = report_naming("_Z5saxpyPf");
  const std::string text = render_text(report, {.with_details = true});
  for (const char* part : {"app under profiler:", "kernel (blocks × threads)", "saxpy (1 × 256)",
                           "driver call", "NVTX range  ", "4.00 ms"}) {
    CHECK_CONTAINS(text, part);
  }
  BOOST_TEST(!contains(render_text(report, {}), "driver call"));
}

BOOST_AUTO_TEST_CASE(names_cannot_steer_the_terminal_or_break_json) {
  const Report report = report_naming("\033[2J{}\n\xff\xc2\x9b'");
  const std::string text = render_text(report, {.with_details = true});
  CHECK_CONTAINS(text, R"(\x1b[2J{}\x0a\xff\x9b' (1 × 256))");
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    BOOST_TEST(printable(line) == line);
  }
  BOOST_TEST(Answer(render_json(report))["causes"].at(0).at("place").at("range") ==
             "\033[2J{}\n\uFFFD\xc2\x9b'");
}

BOOST_AUTO_TEST_CASE(a_long_name_is_cut_between_characters_and_is_whole_in_json) {
  std::string name = "x";
  while (name.size() < 300) {
    name += "語";
  }
  const Report report = report_naming(name);
  const std::string text = render_text(report, {.with_details = true});
  CHECK_CONTAINS(text, "語... (1 × 256)");
  BOOST_TEST(!contains(text, "\\x"), text);
  BOOST_TEST(Answer(render_json(report))["breakdown"].at(0).at("name") == name);
}

BOOST_AUTO_TEST_CASE(a_long_table_says_how_much_it_leaves_out) {
  const Report report = ScriptedExperiment{in_steps(launches(20, 1 * millisecond, 20))}.report();
  CHECK_CONTAINS(render_text(report, {.with_details = true}), "and 5 more in --format json");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
