#include <fmt/core.h>

#include "tests/formats/checks.hpp"
#include "tests/formats/specimens.hpp"
#include "tool/formats/formats.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(upgrade_text)

namespace {

Change worse(const std::string& subject) {
  return {.subject = subject,
          .kind = "regression",
          .direction = Direction::worse,
          .status = Status::found,
          .summary = "The " + subject + " is worse.",
          .workload = "app"};
}

Report with_changes(std::vector<Change> changes) {
  Report report;
  report.upgrade = {.before = {"old"},
                    .after = "new",
                    .threshold_percent = 5,
                    .changes = std::move(changes),
                    .verdict = "The verdict."};
  return report;
}

}  // namespace

BOOST_AUTO_TEST_CASE(roots_are_told_and_the_rest_is_counted) {
  std::vector<Change> changes{worse("root"), worse("follower"), worse("steady"), worse("noisy"),
                              worse("overhead")};
  changes[0].allowance = 0.12;
  changes[0].allowance_source = "repeat visits";
  changes[1].follows = "root";
  changes[2].status = Status::ruled_out;
  changes[3].status = Status::inconclusive;
  changes[3].is_noise = true;
  changes[3].direction = Direction::same;
  changes[4].question = Question::interference;
  changes[4].profiler = "nsys";
  changes[4].accepted = "Ticket 7.";
  Report report = with_changes(changes);
  report.upgrade->setting_differences = {{"driver", "570", "580", true}, {"cpu", "A", "", false}};

  const std::string text = render_text(report, {});
  BOOST_TEST(text.starts_with("The verdict.\n"), text);
  check_says(
      text, {"Did the program itself change? Yes.", "worse app: The root is worse.",
             "12% (repeat visits)", "Following From root: 1 worse.", "2 worse, 1 same, 1 too noisy",
             "interference change? Yes.", "accepted app under nsys:", "Ticket 7.",
             "driver 570 580 cpu A - not the driver"});
  check_omits(text, {"follower", "steady"});
  check_says(render_text(report, {.with_details = true}), {"follower", "same app steady"});
  check_says(render_markdown(report, false),
             {"### The verdict.", "<details>", "follower", "</details>"});
}

BOOST_AUTO_TEST_CASE(an_improvement_is_called_one) {
  Change change = worse("time");
  change.direction = Direction::better;
  check_says(render_text(with_changes({change}), {}), {"itself change? Yes, for the better."});
}

BOOST_AUTO_TEST_CASE(details_tell_every_root) {
  std::vector<Change> changes(11, worse("time"));
  changes.push_back(worse("last"));
  check_says(render_text(with_changes(changes), {}), {"and 2 more in --details"});
  check_says(render_text(with_changes(changes), {.with_details = true}), {"The last is worse."});
}

BOOST_AUTO_TEST_CASE(what_was_not_checked_does_not_read_as_unchanged) {
  Change change = worse("time");
  change.direction = Direction::same;
  change.status = Status::ruled_out;
  check_says(render_text(with_changes({change}), {}),
             {"itself change? No change was found.", "change? Nothing could be compared."});

  Change open = change;
  open.status = Status::inconclusive;
  Change missing = worse("result");
  missing.kind = "missing";
  for (const Change& other : {open, missing}) {
    check_says(render_text(with_changes({other, change}), {}),
               {"itself change? That is inconclusive."});
  }
}

BOOST_AUTO_TEST_CASE(noise_and_checks_that_both_sides_rule_out_were_compared) {
  Change noisy = worse("time");
  noisy.status = Status::inconclusive;
  noisy.is_noise = true;
  noisy.direction = Direction::same;
  Report report = with_changes({noisy});
  report.findings = {
      {.kind = FindingKind::hang, .status = Status::ruled_out, .summary = "", .profiler = "nsys"}};
  check_says(render_text(report, {}), {"itself change? No change shows through the noise.",
                                       "interference change? No change was found."});
}

BOOST_AUTO_TEST_CASE(a_fleet_does_not_count_the_checks_that_it_passed) {
  Change sound = worse("all figures");
  sound.status = Status::ruled_out;
  Report report = with_changes({worse("time"), sound});
  report.upgrade->fleet.emplace();
  check_says(render_text(report, {}), {"In all 1 worse Did", "No node is shown to be worse."});
}

BOOST_AUTO_TEST_CASE(a_large_fleet_keeps_its_host_lists_whole_and_fits_a_ticket) {
  constexpr std::size_t longest_comment_on_github = 65'536;
  std::string hosts = "gpu[0001";
  for (int node = 3; node < 1000; node += 2) {
    hosts += fmt::format(",{:04}", node);
  }
  hosts += "]";
  Report report =
      specimen::fleet("A sentence about as long as those that a real report has in it.");
  UpgradeSummary& upgrade = report.upgrade.value();
  upgrade.fleet->outliers = upgrade.fleet->failing = hosts;
  upgrade.fleet->missing = "gpu[0002,0004]";
  for (std::size_t index = 0; index < 3000; ++index) {
    upgrade.changes.push_back(upgrade.changes[index]);
    upgrade.changes.back().node = hosts;
    report.warnings.push_back(report.warnings.front());
  }
  const std::string markdown = render_markdown(report, false);
  BOOST_TEST(markdown.size() < longest_comment_on_github);
  for (const std::string& text : {markdown, render_text(report, {})}) {
    check_says(text, {"Outliers", hosts.c_str(), "Missing", "gpu[0002,0004] ", "GPU model",
                      "more in --details"});
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
