#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "analysis/report/views/views.hpp"
#include "tests/drawn/subjects.hpp"
#include "tests/formats/specimens.hpp"
#include "tests/support/command.hpp"
#include "tool/formats/drawn/axis.hpp"
#include "tool/formats/drawn/drawn.hpp"
#include "tool/formats/plain_text.hpp"

namespace cuperturb::testing {
namespace {

constexpr std::size_t five_megabytes = 5'000'000;

/// The characters that give a page its structure, and any that it must not have.
std::string skeleton_of(std::string page) {
  std::erase_if(page, [](char byte) {
    return byte != '<' && byte != '"' && byte != '\xff' && (byte < 0 || byte >= ' ');
  });
  return page;
}

std::string page_filled_with(const std::string& text, Report (*make)(const std::string&)) {
  Report report = make(text);
  report.views = std::make_shared<Views>(Views{{filled_views(text), filled_views(text)}, 5});
  return render_html(report);
}

/// Made up: bursts of a thousand launches on four streams, of kernels with long names.
Timeline launch_storm(std::uint32_t launches) {
  Timeline storm;
  storm.can_tell = {true, true, true, true, true, true, true};
  const NameId launch = storm.names.intern("cuLaunchKernel");
  const NameId wait = storm.names.intern("cuCtxSynchronize");
  std::vector<NameId> kernels(10'000);
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    kernels[index] = storm.names.intern(std::to_string(index) + std::string(400, 'k'));
  }
  Nanoseconds now = 0;
  for (std::uint32_t index = 1; index <= launches; ++index) {
    const NameId kernel = kernels[index % kernels.size()];
    const std::uint32_t stream = 10 + index % 4;
    now += 5000 + index % 977;
    storm.calls.push_back(
        {now, now + 3000, stream, kernel, 0, 1, index, launch, kernel, CallKind::kernel_launch});
    storm.operations.push_back({now + 4000, now + 9000, 0, stream, index, kernel});
    if (index % 1000 == 0) {
      storm.calls.push_back(
          {now + 3500, now + 9500, 0, 0, 0, 1, 0, wait, 0, CallKind::context_wait});
      now += 50'000;
    }
  }
  return storm;
}

BOOST_AUTO_TEST_SUITE(html)

BOOST_AUTO_TEST_CASE(has_the_same_structure_whatever_its_texts_are) {
  for (const auto make : {specimen::experiment, specimen::suite, specimen::one_trace,
                          specimen::two_traces, specimen::upgrade, specimen::fleet}) {
    for (const std::string& text : hostile_texts) {
      // A table is laid out by the width of its names.
      const std::string harmless(width_of(printable(text)), 'Q');
      const std::string page = page_filled_with(text, make);
      BOOST_TEST((skeleton_of(page) == skeleton_of(page_filled_with(harmless, make))),
                 printable(text));
      BOOST_TEST(contains(page, xml_text(text)));
    }
  }
}

BOOST_AUTO_TEST_CASE(shows_the_tables_of_suites_upgrades_and_fleets) {
  BOOST_TEST(contains(render_html(specimen::suite("a")), "<th>workload</th><th>a</th>"));
  Report upgrade = specimen::upgrade("a");
  BOOST_TEST_REQUIRE(upgrade.upgrade.has_value());
  upgrade.upgrade->setting_differences = {{"driver", "580.1", "590.2", true}};
  BOOST_TEST(contains(render_html(upgrade), "<td>driver</td><td>580.1</td><td>590.2</td>"));
  BOOST_TEST(contains(render_html(specimen::fleet("a")), "3 of 10 fail"));
}

BOOST_AUTO_TEST_CASE(links_a_suites_cells_also_without_timelines) {
  const std::string page = render_html(recording("quick", ViewDetail::none));
  BOOST_TEST(contains(page, R"(<a href="#workload-3-3">S 3.96×</a>)"));
  BOOST_TEST(contains(page, R"(id="workload-3-3" data-profiler="cupti-serial")"));
}

BOOST_AUTO_TEST_CASE(says_whether_a_fleet_passes) {
  BOOST_TEST(contains(render_html(specimen::fleet("a")), "<strong>FAIL</strong>"));
  Gate gate;
  gate.add("hang");
  Report report = specimen::fleet("a");
  report.upgrade.value().changes.resize(3);
  BOOST_TEST(contains(render_html(report, gate), "<strong>PASS</strong>"));
}

BOOST_AUTO_TEST_CASE(stays_small_for_a_million_launches_and_for_a_suite_of_such_runs) {
  const Timeline storm = launch_storm(1'000'000);
  Report report = specimen::one_trace("a");
  report.causes.clear();
  const auto show = [&storm] {
    ShownRuns shown;
    shown.runs.emplace_back().processes.push_back({"app", &storm, &storm});
    return shown;
  };
  report.views = views_of({show}, report, ViewDetail::overview);
  const std::string page = render_html(report);
  BOOST_TEST(page.size() < five_megabytes);
  BOOST_TEST(contains(page, R"("name":"stream 13")"));

  // The default suite has 30 workloads, each with the reference, the baseline and five profilers.
  WorkloadViews workload = report.views->workloads.at(0);
  reduce_to_overview(workload, 200);
  workload.timelines.resize(7, workload.timelines.at(0));
  for (Moment& moment : workload.moments) {
    moment.spans.resize(7, moment.spans.at(0));
  }
  Report suite = specimen::suite("a");
  suite.views = std::make_shared<Views>(Views{std::vector(30, workload)});
  const std::string suite_page = render_html(suite);
  BOOST_TEST(suite_page.size() < five_megabytes);
  BOOST_TEST(contains(suite_page, R"("name":"stream 13")"));
  BOOST_TEST(!contains(suite_page, "Left out to keep"));
}

BOOST_AUTO_TEST_CASE(stays_small_for_a_thousand_nodes_that_all_differ) {
  Report report = specimen::fleet("a");
  UpgradeSummary& upgrade = report.upgrade.value();
  const Change change = upgrade.changes.at(0);
  for (int node = 0; node < 1000; ++node) {
    const std::string name = "node" + std::to_string(node);
    upgrade.changes.emplace_back(change).node = name;
    upgrade.changes.back().subject = name;
    upgrade.fleet.value().models.push_back({name + std::string(6000, 'g'), 1, 0, 1});
  }
  const std::string page = render_html(report);
  BOOST_TEST(page.size() < five_megabytes);
  BOOST_TEST(contains(page, "Left out to keep"));
}

BOOST_AUTO_TEST_CASE(has_axes_with_a_few_round_values_however_wide_they_are) {
  using drawn::Axis;
  for (const auto scale : {Axis::Scale::linear, Axis::Scale::logarithmic}) {
    for (const double greatest : {7.0, 7.001, 9.0, 40.0, 300.0, 2e3, 1e12}) {
      const Axis axis({7, greatest}, scale);
      BOOST_TEST((axis.ticks().size() >= 2 && axis.ticks().size() <= 7), greatest);
      BOOST_TEST((axis.percent_of(7) > 0 && axis.percent_of(greatest) < 100), greatest);
    }
  }
  BOOST_TEST(Axis({1, 42}, Axis::Scale::linear).ticks() ==
             (std::vector<double>{0, 10, 20, 30, 40}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace cuperturb::testing
