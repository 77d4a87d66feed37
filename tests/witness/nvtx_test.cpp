// The witness sees NVTX ranges, and neither the program nor a tool can tell.
#include <boost/test/unit_test.hpp>
#include <csignal>

#include "cuperturb/environment.hpp"
#include "tests/witness/witnessed_run.hpp"

namespace cuperturb::testing {
namespace {

constexpr const char* nvtx_variable = "NVTX_INJECTION64_PATH";
constexpr const char* every_name =
    "mark-a mark-\u00E9\u20AC\U0001F600 ex push-a push-w ex start-a start-w ex domain-mark "
    "registered-a registered-w last ";

std::string range_names(const ProcessTrace& trace) {
  std::string names;
  for (const NamedSpan& range : trace.timeline.ranges) {
    names += trace.timeline.names[range.name] + " ";
  }
  return names;
}

/// Checks that the output, a tool's included, is what it is without the witness.
WitnessedRun run_unnoticed(const std::string& scenario, const Variables& variables = {}) {
  const std::vector<std::string> command{subject("nvtx_subject"), scenario};
  WitnessedRun run = run_witnessed(command, variables);
  const CommandResult alone = run_command(command, variables);
  BOOST_TEST(run.result.status == alone.status);
  BOOST_TEST(run.result.out == alone.out);
  BOOST_TEST(run.result.err == "");
  return run;
}

void check_every_form(const ProcessTrace& trace) {
  BOOST_TEST_REQUIRE(range_names(trace) == every_name);
  const std::vector<NamedSpan>& ranges = trace.timeline.ranges;
  BOOST_TEST(ranges[0].begin == ranges[0].end);
  BOOST_TEST(ranges[0].begin > trace.opened);
  BOOST_TEST(ranges[3].thread == trace.pid);
  BOOST_TEST((ranges[5].end < ranges[4].end && ranges[4].end < ranges[3].end));
  BOOST_TEST((ranges[6].end < ranges[7].end && ranges[7].end < ranges[8].end));
  for (const NamedSpan& range : ranges) {
    BOOST_TEST(range.end <= ranges.back().begin);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(nvtx)

BOOST_AUTO_TEST_CASE(every_form_is_seen_without_a_tool) {
  const WitnessedRun run = run_unnoticed("every-form");
  BOOST_TEST(contains(run.result.out, "domain null"));
  check_every_form(run.traces.at(0));
}

BOOST_AUTO_TEST_CASE(a_tool_gets_every_call_and_its_answers_reach_the_program) {
  const WitnessedRun run =
      run_unnoticed("every-form", {{nvtx_variable, subject("libnvtx_tool.so")}});
  BOOST_TEST(contains(run.result.out, "depth 901"));
  check_every_form(run.traces.at(0));
}

BOOST_AUTO_TEST_CASE(a_launcher_under_the_witness_finds_the_variable_free) {
  const ScratchFolder folder;
  std::filesystem::create_symlink(subject("nvtx_subject"), folder / "nsys");
  const WitnessedRun run =
      run_witnessed({folder / "nsys", "launch-under-tool"}, {{"TOOL", subject("libnvtx_tool.so")}});
  BOOST_TEST(contains(run.result.out, "depth 901"));
  check_every_form(run.traces.at(1));
}

BOOST_AUTO_TEST_CASE(a_tool_that_refuses_gets_no_call) {
  const WitnessedRun run = run_unnoticed(
      "every-form", {{nvtx_variable, subject("libnvtx_tool.so")}, {"NVTX_TOOL_HABIT", "refuses"}});
  BOOST_TEST(!contains(run.result.out, "tool"));
  check_every_form(run.traces.at(0));
}

BOOST_AUTO_TEST_CASE(a_tool_is_shown_no_handle_that_it_did_not_make) {
  const WitnessedRun run = run_unnoticed(
      "every-form", {{nvtx_variable, subject("libnvtx_tool.so")}, {"NVTX_TOOL_HABIT", "partial"}});
  BOOST_TEST(contains(run.result.out, "tool 104 0\n"));
  BOOST_TEST(contains(range_names(run.traces.at(0)), "domain-mark   last"));
}

BOOST_AUTO_TEST_CASE(each_domain_has_its_own_stack) {
  const WitnessedRun run =
      run_unnoticed("interleave-domains", {{nvtx_variable, subject("libnvtx_tool.so")}});
  const std::vector<NamedSpan>& ranges = run.traces.at(0).timeline.ranges;
  BOOST_TEST(ranges.at(0).end < ranges.at(1).end);
}

BOOST_AUTO_TEST_CASE(misuse_is_harmless_and_an_open_range_lasts_to_the_end) {
  const WitnessedRun run = run_unnoticed("misuse-then-die");
  BOOST_TEST(run.result.status == 128 + SIGKILL);
  const ProcessTrace& trace = run.traces.at(0);
  BOOST_TEST(range_names(trace).starts_with("never popped    xxx"));
  BOOST_TEST(range_names(trace).size() < 600U);
  BOOST_TEST(trace.timeline.ranges.at(0).end == trace.timeline.ranges.back().end);
}

BOOST_AUTO_TEST_CASE(it_can_be_told_to_leave_nvtx_alone) {
  for (Variables variables : {Variables{}, {{nvtx_variable, subject("libnvtx_tool.so")}}}) {
    variables[environment::watch_nvtx] = "0";
    BOOST_TEST(run_unnoticed("every-form", variables).traces.at(0).timeline.ranges.empty());
  }
}

#ifdef REAL_CUPTI
BOOST_AUTO_TEST_CASE(the_real_cupti_as_the_tool) {
  const WitnessedRun run = run_unnoticed("every-form", {{nvtx_variable, REAL_CUPTI}});
  BOOST_TEST(run.result.status == 0);
  BOOST_TEST(contains(range_names(run.traces.at(0)), "push-a push-w ex "));
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
