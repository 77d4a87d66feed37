// The report on each real trace.
#include <boost/algorithm/string.hpp>
#include <fstream>

#include "analysis/measure/profile.hpp"
#include "analysis/replay/causes.hpp"
#include "cuperturb/views.hpp"
#include "tests/traces/trace_checks.hpp"

namespace cuperturb::testing {
namespace {

/// Checks the rows of expected.csv for the files in `folder`, and returns how many there were.
int check_totals(const std::filesystem::path& folder) {
  std::ifstream table(folder.parent_path() / "expected.csv");
  const std::string prefix = folder.filename().string() + "/";
  int rows = 0;
  for (std::string line; std::getline(table, line);) {
    boost::trim(line);
    if (!line.starts_with(prefix)) {
      continue;
    }
    std::string found = line.substr(0, line.find(','));
    const TimelineSummary totals = analyze(folder.parent_path() / found).timeline.value();
    for (const auto& figure :
         {totals.kernels, totals.copies, totals.devices, totals.streams, totals.kernel_time_ns,
          totals.kernel_busy_ns, totals.peak_concurrent_kernels, totals.copy_compute_overlap_ns}) {
      found += "," + std::to_string(figure.value_or(-1));
    }
    BOOST_TEST(found == line);
    ++rows;
  }
  return rows;
}

BOOST_AUTO_TEST_CASE(the_copy_time_is_the_sum_that_sqlite_gives) {
  BOOST_TEST(analyze(own("nsys-streams")).timeline.value().copy_time_ns.value() == 8'701'674);
}

Check has_public_traces(boost::unit_test::test_unit_id /*test*/) {
  Check check(std::filesystem::is_directory(public_traces()));
  check.message() << "other people's traces are not in " << public_traces();
  return check;
}

const BreakdownRow& first_row(const Report& report, Scope scope) {
  const auto row = std::ranges::find(report.breakdown, scope, &BreakdownRow::scope);
  BOOST_TEST_REQUIRE((row != report.breakdown.end()));
  return *row;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(recorded_report)

BOOST_AUTO_TEST_CASE(totals_are_those_of_an_independent_script) {
  BOOST_TEST(check_totals(TRACES_FOLDER "/own") == 7);
}

BOOST_AUTO_TEST_CASE(other_peoples_traces, *boost::unit_test::precondition(has_public_traces)) {
  BOOST_TEST(check_totals(public_traces()) == 6);
  // Its streams wait for events that it does not name, which must not pass for a cause.
  BOOST_TEST(names_of(analyze(public_traces() / "hta-control.json.gz").causes) == "host-bound");
  for (const auto& file : std::filesystem::directory_iterator(public_traces())) {
    BOOST_TEST(found_in(compare_traces(file.path(), file.path())) == "", file.path());
  }
}

BOOST_AUTO_TEST_CASE(every_cause_that_was_staged_is_named_and_no_other) {
  const Report report = analyze(own("nsys-own-causes"));
  BOOST_TEST_REQUIRE(
      names_of(report.causes) ==
      "pageable-copy implicit-sync default-stream gpu-full queue-limit lazy-loading");
  BOOST_TEST(report.causes.at(0).place.call == "cudaMemcpyAsync");
  BOOST_TEST(report.causes.at(1).place.call == "cudaFree");
  BOOST_TEST(report.causes.at(2).place.stream == "default");
  BOOST_TEST(report.causes.at(3).place.shape == "264 × 1024");
  BOOST_CHECK_CLOSE(report.causes.at(3).cost_ns, 3 * 6.0 * millisecond, 2);
  BOOST_TEST(report.causes.at(5).summary.starts_with("Likely."));
  for (const Cause& cause : report.causes) {
    BOOST_TEST(contains(cause.advice, "the program's doing or the profiler's"));
    BOOST_TEST(contains(cause.advice, "cuperturb run -p nsys -- "));
  }
  BOOST_TEST(mentions(report.traces.at(0).remarks, "could not be looked for: narrow-affinity"));
  BOOST_TEST(report.warnings.empty());
}

BOOST_AUTO_TEST_CASE(each_burst_has_its_own_cause_and_clean_ones_have_none) {
  const auto profile = open_profile(own("nsys-own-causes"), {});
  const Trace& trace = profile->processes().at(0).trace;
  const Places places(trace);
  std::vector<std::string> found;
  for_each_burst(trace, {.by_gpu_work = true}, [&](const Burst& burst) {
    std::string& names = found.emplace_back();
    for (const auto& [kind, cost] : costs_in(DependencyGraph(burst, trace, places))) {
      names += kind == CauseKind::narrow_affinity ? "" : name_of(kind);
    }
  });
  std::vector<std::string> staged{""};  // the warm-up
  for (const std::string name : {"", "lazy-loading", "default-stream", "implicit-sync",
                                 "pageable-copy", "gpu-full", "", "queue-limit", ""}) {
    staged.insert(staged.end(), name == "lazy-loading" ? 1 : 3, name);
  }
  BOOST_TEST(found == staged, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(blocking_launches_are_a_cause_only_where_they_block) {
  for (const std::string name : {"nsys-streams", "kineto-resnet18"}) {
    BOOST_TEST(!contains(names_of(analyze(own(name)).causes), "launch-blocking"));
    BOOST_TEST(
        contains(names_of(analyze(own(name + "-launch-blocking")).causes), "launch-blocking"));
  }
}

BOOST_AUTO_TEST_CASE(small_kernels_that_are_kept_apart_are_not_called_too_small) {
  BOOST_TEST(names_of(analyze(own("nsys-streams-launch-blocking")).causes) == "launch-blocking");
  const Report report = analyze(own("nsys-one-queue-event-trace-on"));
  BOOST_TEST(names_of(report.causes) == "");
  BOOST_TEST(mentions(report.traces.at(0).remarks, "no cause that was looked for explains it"));
  BOOST_TEST(!mentions(analyze(own("nsys-one-queue-event-trace-off")).traces.at(0).remarks,
                       "explains it"));
}

BOOST_AUTO_TEST_CASE(a_slice_of_a_run_says_what_it_cannot_show) {
  const Report report = analyze(own("kineto-resnet18"));
  BOOST_TEST(names_of(report.causes) == "host-bound");
  BOOST_TEST(mentions(report.traces.at(0).remarks, "lazy-loading (no record of the program's"));
  BOOST_TEST(contains(report.causes.at(0).advice, "cuperturb run -p torch -- "));
}

BOOST_AUTO_TEST_CASE(kernels_and_streams_are_listed_by_their_time) {
  const Report report = analyze(own("nsys-streams"));
  const BreakdownRow& kernel = first_row(report, Scope::kernel);
  BOOST_TEST(kernel.name == "spin");
  BOOST_TEST(kernel.shape == "1 × 32");
  BOOST_TEST(kernel.count == 13);
  BOOST_TEST(first_row(report, Scope::stream).name == "13");
  BOOST_TEST(std::ranges::count(report.breakdown, Scope::stream, &BreakdownRow::scope) == 5);
}

BOOST_AUTO_TEST_CASE(graphs_without_their_kernels_are_warned_of_and_captured_launches_are_not) {
  const Report report = analyze(own("nsys-streams"));
  BOOST_TEST(mentions(report.warnings, "3 graph launch calls without the graph's kernels"));
  BOOST_TEST(report.warnings.size() == 1U);
}

BOOST_AUTO_TEST_CASE(views_mark_each_cause_where_it_lies) {
  const Report report = analyze(own("nsys-own-causes"), {.views = ViewDetail::complete});
  BOOST_TEST_REQUIRE((report.views != nullptr));
  const std::vector<Mark>& marks = report.views->workloads.at(0).timelines.at(0).marks;
  BOOST_TEST(marks.size() == report.causes.size());
  BOOST_TEST(std::ranges::all_of(marks, &Mark::is_located));
}

BOOST_AUTO_TEST_CASE(simple_streams_gives_its_share_and_nothing_else) {
  for (const auto& [name, share, reading] : {std::tuple{"9800gx2", 0.0, "No overlap"},
                                             {"gtx280", 0.23, "Poor overlap"},
                                             {"cuda21-off", 0.94, "Good overlap"},
                                             {"cuda21-on", 0.0, "No overlap"},
                                             {"cuda22-off", 0.88, "Good overlap"},
                                             {"cuda22-on", 0.85, "Good overlap"}}) {
    const Report report = analyze(historic(std::string("streams-") + name));
    const TimelineSummary totals = report.timeline.value();
    BOOST_CHECK_SMALL(totals.overlap_share.value() - share, 0.005);
    BOOST_TEST(mentions(report.traces.at(0).remarks, reading));
    BOOST_TEST((!totals.kernels && !totals.kernel_busy_ns && !totals.copy_compute_overlap_ns));
  }
}

BOOST_AUTO_TEST_CASE(an_expected_time_below_the_copys_is_called_out_of_reach) {
  BOOST_TEST(mentions(analyze(historic("streams-gtx280")).traces.at(0).remarks,
                      "21.29 ms is out of reach: it is below the 22.09 ms"));
  BOOST_TEST(!mentions(analyze(historic("streams-9800gx2")).traces.at(0).remarks, "out of reach"));
}

BOOST_AUTO_TEST_CASE(a_log_without_a_clock_shows_blocking_and_no_overlap_figure) {
  const Report report = analyze(historic("cuda-profile-9800gx2"));
  BOOST_TEST_REQUIRE(names_of(report.causes) == "launch-blocking");
  BOOST_TEST(contains(report.causes.at(0).summary,
                      "the 4 copies before it: it takes 33.3 ms, against 9.36 ms for its kernel "
                      "and 24.1 ms of copying"));
  BOOST_TEST(mentions(report.traces.at(0).remarks, "94% of the loads"));
  BOOST_TEST(mentions(report.traces.at(0).remarks, "page-faults (no record of one clock"));
  const TimelineSummary totals = report.timeline.value();
  BOOST_TEST(totals.kernels.value() == 4);
  BOOST_TEST(totals.copies.value() == 4);
  BOOST_TEST((!totals.streams && !totals.kernel_busy_ns && !totals.peak_concurrent_kernels &&
              !totals.overlap_share));
  BOOST_TEST(report.warnings.empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
