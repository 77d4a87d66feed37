// What an experiment's report takes from its rebuilt timelines.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <filesystem>

#include "analysis/study/correction/misreadings.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/stored_experiment.hpp"
#include "cuperturb/analyze.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb::testing {
namespace {

const std::filesystem::path recorded_jobs = JOBS;
const std::filesystem::path recorded_workloads = RECORDINGS;

RebuiltSummary rebuilt_under(const std::string& profiler, const Report& report) {
  const std::vector<ProfilerSummary>& all = report.experiment.value().profilers;
  const auto named = std::ranges::find(all, profiler, &ProfilerSummary::name);
  BOOST_TEST_REQUIRE((named != all.end()));
  return named->rebuilt.value();
}

Rebuilt made_up_rebuilt(double profiled_busy, double rebuilt_busy,
                        std::vector<RangeShare> ranges = {}) {
  return {{.is_trusted = true,
           .profiled = ProfileFigures{.gpu_busy = profiled_busy},
           .rebuilt = ProfileFigures{.gpu_busy = rebuilt_busy}},
          {Message{Reason::rebuilt_within}},
          std::move(ranges)};
}

RebuiltSummary with_found(const Rebuilt& rebuilt, const std::vector<FindingKind>& kinds) {
  return summary_with(rebuilt, transformed(kinds,
                                           [](FindingKind kind) {
                                             return Verdict{.status = Status::found, .kind = kind};
                                           }))
      .first;
}

std::string flips_of(const RebuiltSummary& summary) {
  std::string kinds;
  for (const Flip& flip : summary.flips) {
    kinds += flip.kind;
  }
  return kinds;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(reports)

BOOST_AUTO_TEST_CASE(the_error_on_waits_is_stated) {
  const RebuiltSummary rebuilt =
      rebuilt_under("cupti-serial", analyze(recorded_workloads / "concurrent-kernels"));
  BOOST_TEST(rebuilt.is_trusted);
  BOOST_TEST(rebuilt.waits > 0);
  BOOST_TEST(rebuilt.wait_error.value() < 0.01);
  BOOST_TEST(rebuilt.notes.at(0).find("to within 0.") != std::string::npos);
  BOOST_CHECK_CLOSE(rebuilt.profiled.value().span_ns / rebuilt.rebuilt.value().span_ns, 4, 5);
}

BOOST_AUTO_TEST_CASE(past_the_bound_nothing_is_claimed) {
  const RebuiltSummary rebuilt = rebuilt_under(
      "cupti-serial", analyze(recorded_workloads / "quick", {.workload = "dependent-launch"}));
  BOOST_TEST(!rebuilt.is_trusted);
  BOOST_TEST(rebuilt.wait_error.value() > rebuilt.error_bound);
  BOOST_TEST(rebuilt.notes.at(0).find("cannot be trusted") != std::string::npos);
  BOOST_TEST((!rebuilt.rebuilt && rebuilt.inflated.empty() && rebuilt.flips.empty()));
}

BOOST_AUTO_TEST_CASE(of_whole_graphs_no_overlap_is_claimed) {
  const Report report = analyze(recorded_jobs / "whole-graphs");
  const RebuiltSummary rebuilt = rebuilt_under("nsys", report);
  BOOST_TEST(rebuilt.is_trusted);
  BOOST_TEST(rebuilt.notes.at(1).find("at once is unknown") != std::string::npos);
  for (const Reading& reading : report.experiment.value().profilers.at(0).readings) {
    BOOST_TEST((reading.kind != ReadingKind::overlap || reading.distortion != Status::ruled_out));
  }
}

BOOST_AUTO_TEST_CASE(a_profile_that_loses_a_graphs_kernels_is_trusted_for_none) {
  const Report report = analyze(recorded_workloads / "quick", {.workload = "graph-replay"});
  const ProfilerSummary& serial = report.experiment.value().profilers.at(2);
  BOOST_TEST_REQUIRE(serial.name == "cupti-serial");
  BOOST_TEST(serial.rebuilt.value().notes.at(0).find("without times") != std::string::npos);
  BOOST_TEST((serial.readings.at(0).kind == ReadingKind::kernels));
  BOOST_TEST((serial.readings.at(0).distortion != Status::ruled_out));
}

BOOST_AUTO_TEST_CASE(durations_that_the_replay_shortens_much_are_not_vouched_for) {
  const auto durations = [](Status check, bool lengthens_kernels) {
    const Verdict verdict{.status = check, .kind = FindingKind::kernel_time};
    const std::vector<Reading> readings = readings_in({&verdict, 1}, false, lengthens_kernels);
    return std::ranges::find(readings, ReadingKind::durations, &Reading::kind)->distortion;
  };
  BOOST_TEST((durations(Status::ruled_out, false) == Status::ruled_out));
  BOOST_TEST((durations(Status::ruled_out, true) == Status::inconclusive));
  BOOST_TEST((durations(Status::found, true) == Status::found));
}

BOOST_AUTO_TEST_CASE(a_profile_that_serializes_gives_the_causes_of_the_unprofiled_run) {
  const StoredExperiment stored(recorded_workloads / "controls/01-shared", {});
  const auto causes_without_reference = [&stored](const std::string& workload) {
    std::vector<Sample> runs = stored.runs_of(workload);
    std::erase_if(runs, [](const Sample& run) { return run.arm.role == Role::reference; });
    return study_experiment(stored.plan(), runs, workload).causes;
  };
  for (const CauseKind kind : {CauseKind::host_bound, CauseKind::gpu_full, CauseKind::queue_limit,
                               CauseKind::default_stream, CauseKind::lazy_loading}) {
    const std::string workload(name_of(kind));
    const std::vector<PricedCause> causes = causes_without_reference(workload);
    BOOST_TEST_REQUIRE(causes.size() == 1U, workload);
    BOOST_TEST(name_of(causes[0].kind) == workload);
    BOOST_CHECK_CLOSE(causes[0].cost_ns, stored.study(workload).causes.at(0).cost_ns, 10);
  }
  BOOST_TEST(causes_without_reference("host-bound --fix").empty());
}

BOOST_AUTO_TEST_CASE(a_window_is_drawn_above_the_same_steps_rebuilt) {
  const Report report = analyze(recorded_jobs / "graph-decoding", {.views = ViewDetail::complete});
  const WorkloadViews& views = report.views->workloads.at(0);
  const TimelineView& rebuilt = views.timelines.at(0);
  BOOST_TEST((rebuilt.is_rebuilt && rebuilt.shows_gpu && !rebuilt.is_judged));
  BOOST_TEST(rebuilt.note.starts_with("Rebuilt by cuperturb, not recorded."));
  const Span step = views.moments.at(0).spans.at(0).value();
  BOOST_TEST(rebuilt.gpus.at(0).work.overlaps(step));
  BOOST_CHECK_CLOSE(static_cast<double>(step.length()),
                    report.experiment.value().profilers.at(0).step.value().baseline_ns, 5);
}

BOOST_AUTO_TEST_CASE(a_bottleneck_flips_only_by_much_and_with_a_finding) {
  using enum FindingKind;
  BOOST_TEST(flips_of(with_found(made_up_rebuilt(0.6, 0.95), {slowdown})) == "looks-host-bound");
  BOOST_TEST(flips_of(with_found(made_up_rebuilt(0.95, 0.6), {serialization})) ==
             "looks-gpu-bound");
  BOOST_TEST(flips_of(with_found(made_up_rebuilt(0.88, 0.92), {slowdown})).empty());
  BOOST_TEST(flips_of(with_found(made_up_rebuilt(0.3, 0.6), {slowdown})).empty());
  BOOST_TEST(flips_of(with_found(made_up_rebuilt(0.6, 0.95), {})).empty());
  BOOST_TEST(flips_of(with_found(made_up_rebuilt(0.6, 0.95), {slowdown, kernel_time})).empty());
}

BOOST_AUTO_TEST_CASE(ranges_are_ranked_by_the_share_that_they_gain) {
  const Rebuilt rebuilt = made_up_rebuilt(0.5, 0.5,
                                          {{"step", false, 1, 1},
                                           {"load", false, 0.3, 0.5},
                                           {"aten::mm", true, 0.2, 0.15},
                                           {"forward", false, 0.6, 0.4}});
  const RebuiltSummary summary = with_found(rebuilt, {FindingKind::slowdown});
  BOOST_TEST(transformed(summary.inflated, &RangeShare::name) ==
                 (std::vector<std::string>{"forward", "aten::mm"}),
             boost::test_tools::per_element());
  BOOST_TEST(flips_of(summary) == "longest-range");
  BOOST_TEST(with_found(rebuilt, {}).inflated.empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
