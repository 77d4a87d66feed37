// Real jobs, against the times that they printed themselves.
#include <boost/test/unit_test.hpp>
#include <filesystem>

#include "cuperturb/analyze.hpp"
#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
namespace {

constexpr double percent_off = 8;
constexpr double points_off = 0.03;

Report job(const char* name) {
  return analyze(std::filesystem::path(JOBS) / name);
}

StepSummary checked_step(const Report& report, double baseline_ms, double profiled_ms) {
  const StepSummary step = report.experiment.value().profilers.at(0).step.value();
  BOOST_CHECK_CLOSE(step.baseline_ns / 1e6, baseline_ms, percent_off);
  BOOST_CHECK_CLOSE(step.profiled_ns / 1e6, profiled_ms, percent_off);
  BOOST_TEST(is_found(report, FindingKind::slowdown));
  for (const FindingKind kind : {FindingKind::serialization, FindingKind::overlap_loss,
                                 FindingKind::blocking_launch, FindingKind::work_change}) {
    BOOST_TEST(is_not_found(report, kind));
  }
  return step;
}

const Finding& overlap_under(const Report& report, const std::string& profiler) {
  const auto finding = std::ranges::find_if(report.findings, [&profiler](const Finding& each) {
    return each.kind == FindingKind::overlap_loss && each.profiler == profiler;
  });
  BOOST_TEST_REQUIRE((finding != report.findings.end()));
  return *finding;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(jobs)

BOOST_AUTO_TEST_CASE(nsys_slows_resnet_and_starves_its_gpu) {
  const Report report = job("resnet");
  const StepSummary step = checked_step(report, 23.3, 34.1);
  BOOST_TEST(step.total == 50);
  BOOST_TEST(std::abs(step.baseline_gpu_busy.value() - 0.63) < points_off);
  BOOST_TEST(std::abs(step.profiled_gpu_busy.value() - 0.42) < points_off);
  BOOST_TEST(is_found(report, FindingKind::starvation));
}

BOOST_AUTO_TEST_CASE(the_autotuning_of_jax_is_not_its_loop) {
  BOOST_CHECK_CLOSE(static_cast<double>(checked_step(job("jax"), 0.6, 0.89).total), 1601, 1);
}

BOOST_AUTO_TEST_CASE(a_scripts_own_window_is_found_and_so_is_what_follows_it) {
  const Report report = job("own-profiler");
  const StepSummary step = checked_step(report, 9.5, 20.7);
  BOOST_TEST(step.is_window_inferred);
  BOOST_CHECK_CLOSE(step.after.value().profiled.value() / 1e6, 11.7, percent_off);
  BOOST_TEST(is_found(report, FindingKind::residual));
  BOOST_TEST(names_of(report.causes).starts_with("host-bound"));
}

BOOST_AUTO_TEST_CASE(the_window_of_jaxs_own_profiler_is_seen) {
  const StepSummary step = checked_step(job("jax-profiler"), 1.322, 2.178);
  BOOST_TEST(!step.is_window_inferred);
  BOOST_TEST(std::abs(step.window_from.value() - 200) <= 2);
  BOOST_CHECK_CLOSE(step.after.value().profiled.value() / 1e6, 1.463, percent_off);
}

BOOST_AUTO_TEST_CASE(two_starts_and_the_profilers_own_trace_answer_for_a_graph) {
  const Report report = job("graph-decoding");
  const StepSummary step = checked_step(report, 0.477, 0.634);
  BOOST_TEST(report.experiment.value().starts == 2);
  // A reference run of the same job has the GPU at work for 416 µs of a step.
  BOOST_CHECK_CLOSE(step.profiled_gpu_busy.value() * step.profiled_ns, 416e3, percent_off);
  BOOST_TEST(is_found(report, FindingKind::starvation));
  BOOST_TEST(report.warnings.empty());
}

BOOST_AUTO_TEST_CASE(nothing_vouches_for_the_kernels_in_a_graph_that_is_traced_whole) {
  const auto of_kernels = [](const char* name) {
    return job(name).experiment.value().profilers.at(0).readings.at(0).distortion;
  };
  BOOST_TEST(name_of(of_kernels("graph-decoding")) == "ruled-out");
  BOOST_TEST(name_of(of_kernels("whole-graphs")) == "not-applicable");
}

BOOST_AUTO_TEST_CASE(plain_runs_whose_threads_wake_at_another_pace_blame_nobody) {
  const Report report = job("jax-plain");
  BOOST_TEST(report.experiment.value().profilers.at(0).step.value().ratio > 1.35);
  for (const Finding& finding : report.findings) {
    BOOST_TEST((finding.status != Status::found), finding.summary);
  }
}

BOOST_AUTO_TEST_CASE(a_window_in_the_first_steps_is_no_warm_up) {
  const StepSummary step = job("early-window").experiment.value().profilers.at(0).step.value();
  BOOST_CHECK_CLOSE(step.baseline_ns / 1e6, 4.119, percent_off);
  BOOST_CHECK_CLOSE(step.profiled_ns / 1e6, 6.631, percent_off);
  BOOST_CHECK_CLOSE(step.after.value().profiled.value() / 1e6, 3.856, percent_off);
}

BOOST_AUTO_TEST_CASE(a_host_that_drifts_under_nsys_is_no_window) {
  const Report report = job("decoding");
  const StepSummary step = checked_step(report, 7.08, 13.6);
  BOOST_TEST(name_of(step.steadiness) == "probed");
  BOOST_TEST(!step.window_from.has_value());
  BOOST_TEST(is_not_applicable(report, FindingKind::residual));
}

BOOST_AUTO_TEST_CASE(simple_streams_loses_its_overlap_only_where_launches_block) {
  const Report report = job("simpleStreams");
  BOOST_TEST(name_of(overlap_under(report, "launch-blocking").status) == "found");
  BOOST_TEST(name_of(overlap_under(report, "cupti-serial").status) == "ruled-out");
}

BOOST_AUTO_TEST_CASE(the_copies_of_simple_multi_copy_overlap) {
  const Report report = job("simpleMultiCopy");
  BOOST_TEST(name_of(overlap_under(report, "cupti-serial").status) == "ruled-out");
  // By its own clock, 0.358 ms become 0.397.
  const Finding& blocked = overlap_under(report, "launch-blocking");
  BOOST_TEST((blocked.status == Status::found || blocked.needs_more_rounds));
  BOOST_CHECK_CLOSE(blocked.evidence.back().ratio.value(), 0.397 / 0.358, 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
