#include "tests/upgrade/visits.hpp"

#include <fmt/format.h>

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(policies)

namespace {

/// The call takes about 19 times as long.
Report with_slowed_call(const std::string& policy) {
  static const SmallResult before = visit("visit2");
  static const SmallResult after = visit("visit2-planted-slowed-call");
  return compared(before, after, policy);
}

std::string in_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : text) {
    bytes += {letter, '\0'};
  }
  return bytes;
}

}  // namespace

BOOST_AUTO_TEST_CASE(an_accepted_change_passes_with_its_reason) {
  const Report report =
      with_slowed_call("accept regression subject=cuPointer* because of ticket #7");
  BOOST_TEST(gate_status(report) == 0);
  BOOST_TEST(report.upgrade->changes.front().accepted.value() == "of ticket #7");
  BOOST_TEST(std::ranges::find(report.findings, Status::found, &Finding::status)->accepted);
  BOOST_TEST(!warns(report, "matches nothing"));
}

BOOST_AUTO_TEST_CASE(a_cost_past_its_bound_fails_again) {
  BOOST_TEST(gate_status(with_slowed_call("accept any workload=api-latency up-to=17x")) == 0);
  BOOST_TEST(gate_status(with_slowed_call("accept any workload=api-latency up-to=16x")) == 1);
  const Report report = with_slowed_call("\naccept any workload=api-latency up-to=200%");
  BOOST_TEST(gate_status(report) == 1);
  BOOST_TEST(contains(report.upgrade->verdict, "is past the 3.00× that policy:2 accepts"));
}

BOOST_AUTO_TEST_CASE(accepting_a_root_accepts_what_follows_from_it) {
  BOOST_TEST(gate_status(compared(visit("visit1"), visit("visit1-planted-blocking"),
                                  "accept regression subject=launch-blocking")) != 1);
}

BOOST_AUTO_TEST_CASE(accepting_a_root_accepts_no_harm_that_it_cannot_explain) {
  for (const FindingKind kind : {FindingKind::affinity, FindingKind::work_change,
                                 FindingKind::residual, FindingKind::crash}) {
    SmallResult after = visit("visit1-planted-blocking");
    set_verdict(cell_of(after, "concurrent-kernels", "cupti"), kind, Status::found);
    const Report report =
        compared(visit("visit1"), after, "accept regression subject=launch-blocking");
    const std::string name(name_of(kind));
    BOOST_TEST(harm_in(report) == fmt::format("{0} new concurrent-kernels cupti {0}", name));
    BOOST_TEST(gate_status(report) == 1);
  }
}

BOOST_AUTO_TEST_CASE(a_narrower_threshold_wins_over_the_general_one) {
  BOOST_TEST(gate_status(with_slowed_call("threshold 20x")) == 0);
  BOOST_TEST(gate_status(with_slowed_call("threshold 5% workload=api-*\nthreshold 20x")) == 1);
  BOOST_TEST(parse_policy("threshold 10%", "policy").general_threshold == 0.1,
             boost::test_tools::tolerance(1e-9));
  const ScratchFolder folder;
  write_file(folder / "policy", "threshold 10%");
  const Report overridden = compare({visit_file("visit1")}, visit_file("visit2"),
                                    {{.threshold_percent = 20}, folder / "policy"});
  BOOST_TEST(overridden.upgrade->threshold_percent == 20);
}

BOOST_AUTO_TEST_CASE(a_rule_that_matches_nothing_is_warned_of) {
  const Report report = with_slowed_call(
      "accept hang\nthreshold 9% workload=api_latency\naccept any subject=cu[P]ointer*");
  BOOST_TEST(gate_status(report) == 1);
  for (const std::string line : {"1", "2", "3"}) {
    BOOST_TEST(warns(report, "policy:" + line + ": This rule matches nothing"));
  }
}

BOOST_AUTO_TEST_CASE(a_file_as_people_save_it_reads_like_a_clean_one) {
  const std::string text =
      "# Ours\r\n\r\nThreshold\t7,5%  # raised\r\nACCEPT any workload='api-latency'";
  for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text, in_utf16(text),
                                   std::string("threshold\xC2\xA0"
                                               "7.5%\naccept any workload=“api-latency”\n")}) {
    const Report report = with_slowed_call(bytes);
    BOOST_TEST(gate_status(report) == 0);
    BOOST_TEST(report.upgrade->threshold_percent == 7.5);
  }
}

BOOST_AUTO_TEST_CASE(errors_name_the_line) {
  for (const auto& [rule, words] : std::vector<std::pair<std::string, std::string>>{
           {"allow hang", "a rule begins with"},
           {"accept", "'accept' takes a kind"},
           {"accept regresion", "'accept' takes a kind"},
           {"threshold 5", "'5' is not an increase"},
           {"threshold -5%", "'-5%' is not an increase"},
           {"threshold nan%", "'nan%' is not an increase"},
           {"threshold 1,000%", "'1,000%' is not an increase"},
           {"threshold 5% up-to=2x", "this rule has no key 'up-to'"},
           {"accept any subject=program time", "'time' is not KEY=VALUE"},
           {"accept any subject='program", "a quote is not closed"},
           {"accept any '' workload=a", "'' is not KEY=VALUE"},
           {"accept any workload=a workload=b", "'workload' is given twice"},
           {"accept any nodes=n[1-", "'n[1-' is not a host list"}}) {
    const std::string text = "# comment\r\n\r\n" + rule;
    BOOST_TEST(
        is_refused([&text] { parse_policy(text, "site.policy"); }, "site.policy:3: " + words));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
