// A real result against a copy of it in which one thing is edited.
#include <cmath>

#include "tests/upgrade/visits.hpp"

namespace cuperturb::testing {
namespace {

struct EditedVisit {
  SmallResult before = visit("visit1");
  SmallResult after = before;

  [[nodiscard]] Report report() const { return compared(before, after); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(program_changes, EditedVisit)

BOOST_AUTO_TEST_CASE(a_steady_figure_is_sensitive_where_a_drifting_one_is_not) {
  for (const Measure measure :
       {Measure::program_time, Measure::bursts, Measure::launch_cost, Measure::call}) {
    scale(after, "launch-storm", measure, 1.36);
  }
  BOOST_TEST(gate_status(report()) == 3);
  scale(after, "dependent-launch", Measure::program_time, 1.15);
  scale(after, "warp-read", Measure::curve_point, 1.15, "double_17");
  BOOST_TEST(
      harm_in(report()) ==
      "regression worse warp-read double_17\nregression worse dependent-launch program time");
}

BOOST_AUTO_TEST_CASE(less_overlap_is_worse_and_an_improvement_fails_nothing) {
  scale(after, "concurrent-kernels", Measure::overlap, 1.5);
  scale(after, "concurrent-kernels", Measure::program_time, 0.5);
  const Report better = report();
  BOOST_TEST(gate_status(better) == 0);
  BOOST_TEST(name_of(change_in(better, "concurrent-kernels", "work at once").direction) ==
             "better");
  scale(after, "concurrent-kernels", Measure::overlap, 0.4);
  BOOST_TEST(harm_in(report()) == "regression worse concurrent-kernels work at once");
}

BOOST_AUTO_TEST_CASE(a_call_that_is_slower_everywhere_is_told_once) {
  for (const char* workload : {"launch-storm", "short-kernels", "api-latency"}) {
    scale(after, workload, Measure::call, workload[0] == 's' ? 40 : 20, "cuLaunchKernel");
  }
  BOOST_TEST(harm_in(report()) == "regression worse short-kernels cuLaunchKernel");
  BOOST_TEST(harm_in(compared(before, after, "accept any workload=short-kernels")) != "");
}

BOOST_AUTO_TEST_CASE(a_cause_that_costs_more_with_its_setting_is_the_root) {
  before = after = visit("controls");
  before.setting["cuperturb"] = after.setting["cuperturb"] = "0.1.0";
  after.setting["env.CUDA_DEVICE_MAX_CONNECTIONS"] = "1";
  named(after.workloads, "queue-limit").causes.at(0).cost_ns *= 10;
  BOOST_TEST(gate_status(report()) == 0);
  scale(after, "queue-limit", Measure::bursts, 6);
  scale(after, "queue-limit", Measure::program_time, 6);
  BOOST_TEST(harm_in(report()) == "regression worse queue-limit queue-limit");
  BOOST_TEST(contains(report().upgrade->verdict, "CUDA_DEVICE_MAX_CONNECTIONS (unset to 1)"));
}

BOOST_AUTO_TEST_CASE(several_visits_narrow_or_widen_the_allowance) {
  std::vector<SmallResult> visits(12, before);
  scale(after, "launch-storm", Measure::program_time, 1.55);
  BOOST_TEST(harm_in(report()) == "");
  const Report steady = report_of(study_results(visits, after));
  BOOST_TEST(harm_in(steady) == "regression worse launch-storm program time");
  BOOST_TEST(steady.upgrade->changes.front().allowance_source == "12 BEFORE results");

  after = before;
  scale(after, "dependent-launch", Measure::program_time, 1.4);
  BOOST_TEST(gate_status(report()) == 1);
  visits.resize(2);
  scale(visits[0], "dependent-launch", Measure::program_time, 1.3);
  BOOST_TEST(gate_status(report_of(study_results(visits, after))) == 0);
}

BOOST_AUTO_TEST_CASE(unpaired_runs_get_the_verdict_of_their_figure) {
  const Series& earlier = named(before.workloads, "warp-read").series.at(0);
  for (const double factor : {0.2, 1.0, 5.0}) {
    after = before;
    scale(after, "warp-read", Measure::program_time, factor);
    std::vector<Paired> runs;
    for (const double sample : earlier.samples) {
      runs.push_back({sample, 0});
      runs.push_back({0, sample * factor});
    }
    const Change change = change_in(report(), "warp-read", "program time");
    const Decision decision =
        AcrossDays(0.05, {std::log1p(change.allowance.value())}).decide(runs, Quantity::time);
    BOOST_CHECK_CLOSE(decision.low.value(), change.evidence->low.value(), 1e-9);
    BOOST_TEST((decision.increase == Status::found) == (factor > 1));
    BOOST_TEST((decision.decrease == Status::found) == (factor < 1));
    BOOST_TEST((change.status == Status::found) == (factor != 1));
  }
}

BOOST_AUTO_TEST_CASE(a_workload_that_fails_or_is_gone_fails_the_gate) {
  named(after.workloads, "warp-read").state = WorkloadResult::State::failed;
  after.workloads.erase(after.workloads.begin());
  BOOST_TEST(harm_in(report()) ==
             "missing new concurrent-kernels workload\nworkload-failed new warp-read workload");
  BOOST_TEST(gate_status(report(), "missing") == 1);
  BOOST_TEST(gate_status(report(), "workload-failed") == 1);
  BOOST_TEST(gate_status(report(), "regression") == 3);
  BOOST_TEST(gate_status(compared(after, after)) == 1);
  const Report backwards = compared(after, before);
  BOOST_TEST(name_of(change_in(backwards, "warp-read", "workload").direction) == "fixed");
  BOOST_TEST(gate_status(backwards) == 3);
}

BOOST_AUTO_TEST_CASE(missing_evidence_is_no_pass) {
  std::erase_if(after.workloads[0].series,
                [](const Series& series) { return series.measure == Measure::kernel; });
  BOOST_TEST(gate_status(report()) == 3);
  for (const std::vector<double>& samples : {std::vector{34e6}, {3e6, 34e6, 300e6}}) {
    after = before;
    after.workloads[0].series.at(0).samples = samples;
    BOOST_TEST(gate_status(report()) == 3);
  }
}

BOOST_AUTO_TEST_CASE(a_large_change_that_may_be_chance_leaves_the_gate_open) {
  named(named(after.workloads, "warp-read").series, "float_1").samples = {150e3, 170e3, 200e3,
                                                                          250e3, 300e3};
  BOOST_TEST(harm_in(report()) == "");
  BOOST_TEST(gate_status(report()) == 3);
}

BOOST_AUTO_TEST_CASE(a_figure_probably_past_its_limit_is_no_noise_however_wide_its_interval) {
  std::vector<double>& samples =
      named(named(after.workloads, "api-latency").series, "cuPointerGetAttributes").samples;
  for (const auto& past : {std::vector<double>{471, 17600, 740, 14200, 35200}, {5000}}) {
    samples = past;
    BOOST_TEST(gate_status(report(), "regression") == 3);
  }
  // One disturbed run takes it just past its limit of four times.
  samples = {300, 300, 300, 300, 5000};
  BOOST_TEST(change_in(report(), "api-latency", "cuPointerGetAttributes").evidence->ratio.value() >
             4);
  BOOST_TEST(gate_status(report()) == 0);
}

BOOST_AUTO_TEST_CASE(figures_that_only_one_side_has_are_no_pass) {
  const auto verdicts_without = [this](auto is_lost) {
    after = before;
    std::erase_if(named(after.workloads, "api-latency").series, is_lost);
    BOOST_TEST(gate_status(report()) == 3);
    BOOST_TEST(gate_status(compared(after, before)) == 3);
    return report().upgrade->verdict + compared(after, before).upgrade->verdict;
  };
  const std::string calls =
      verdicts_without([](const Series& series) { return series.measure == Measure::call; });
  BOOST_TEST(contains(calls, "AFTER lacks figures that BEFORE has: host calls."));
  BOOST_TEST(contains(calls, "BEFORE lacks figures that AFTER has: host calls."));
  BOOST_TEST(
      contains(verdicts_without([](const Series& series) { return series.name == "cuEventQuery"; }),
               "has: cuEventQuery."));
}

BOOST_AUTO_TEST_CASE(a_library_may_pick_other_calls) {
  for (SmallResult* side : {&before, &after}) {
    named(side->workloads, "api-latency").command = "train";
  }
  named(named(after.workloads, "api-latency").series, "cuLaunchKernel").name = "cuLaunchKernelEx";
  BOOST_TEST(gate_status(report()) == 0);
  BOOST_TEST(warns(report(), "AFTER lacks 1 of BEFORE's kernels and calls"));
}

BOOST_AUTO_TEST_CASE(another_model_of_gpu_makes_timings_inconclusive) {
  after.setting["gpu"] = "NVIDIA A100";
  scale(after, "concurrent-kernels", Measure::program_time, 3);
  BOOST_TEST(gate_status(report()) == 3);
  BOOST_TEST(contains(report().upgrade->verdict, "was NVIDIA H200 and is NVIDIA A100"));
  set_verdict(cell_of(after, "warp-read", "cupti"), FindingKind::crash, Status::found);
  BOOST_TEST(harm_in(report()) == "crash new warp-read cupti crash");
}

BOOST_AUTO_TEST_CASE(more_than_the_driver_and_a_masked_driver_are_warned_of) {
  after.setting["driver"] = "590.1.2";
  after.setting["state.clock_mhz"] = "1";
  BOOST_TEST(warns(report(), "AFTER loaded libcuda.so.580.178.04 on driver 590.1.2"));
  BOOST_TEST(warns(report(), "both sides loaded"));
  after.setting["driver.libcuda"] = "libcuda.so.590.1.2";
  BOOST_TEST(report().upgrade->setting_differences.size() == 2);
  BOOST_TEST(!warns(report(), "driver"));
  after.setting["kernel"] = "7.0";
  BOOST_TEST(warns(report(), "other than the driver differs"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(interference_changes, EditedVisit)

BOOST_AUTO_TEST_CASE(a_known_finding_is_the_same_until_its_ratio_moves) {
  const auto direction = [this] {
    return name_of(
        change_in(report(), "concurrent-kernels", "serialization", "cupti-serial").direction);
  };
  ProfilerResult& serial = cell_of(after, "concurrent-kernels", "cupti-serial");
  BOOST_TEST(direction() == "same");
  scale_ratios(serial, 1.5);
  BOOST_TEST(direction() == "worse");
  BOOST_TEST(gate_status(report(), "serialization") == 1);
  BOOST_TEST(gate_status(report(), "regression") == 0);
  scale_ratios(serial, 0.4);
  BOOST_TEST(direction() == "better");
  set_verdict(serial, FindingKind::serialization, Status::ruled_out);
  BOOST_TEST(direction() == "fixed");
  BOOST_TEST(gate_status(report()) == 0);
  std::swap(before, after);
  BOOST_TEST(direction() == "new");
}

BOOST_AUTO_TEST_CASE(a_cost_that_only_crosses_the_threshold_is_not_new) {
  ProfilerResult& cupti = cell_of(after, "dependent-launch", "cupti");
  set_verdict(cupti, FindingKind::slowdown, Status::found);
  scale_ratios(cupti, 1.04);
  BOOST_TEST(gate_status(report()) == 0);
  scale_ratios(cupti, 1.2);
  BOOST_TEST(harm_in(report()) == "slowdown new dependent-launch cupti slowdown");
}

BOOST_AUTO_TEST_CASE(a_check_without_evidence_leaves_the_gate_open_even_on_both_sides) {
  ProfilerResult& cupti = cell_of(after, "concurrent-kernels", "cupti");
  set_verdict(cupti, FindingKind::starvation, Status::inconclusive, true);
  BOOST_TEST(gate_status(report()) == 0);
  set_verdict(cupti, FindingKind::starvation, Status::inconclusive);
  BOOST_TEST(gate_status(report()) == 3);
  BOOST_TEST(gate_status(compared(after, after)) == 3);
  set_verdict(cupti, FindingKind::hang, Status::found);
  BOOST_TEST(gate_status(report()) == 1);
  BOOST_TEST(gate_status(compared(after, after)) == 0);
}

BOOST_AUTO_TEST_CASE(unless_it_was_open_by_noise_and_the_profiler_costs_as_much_as_it_did) {
  ProfilerResult& earlier = cell_of(before, "concurrent-kernels", "cupti");
  ProfilerResult& later = cell_of(after, "concurrent-kernels", "cupti");
  set_verdict(earlier, FindingKind::kernel_time, Status::inconclusive, true);
  set_verdict(later, FindingKind::kernel_time, Status::inconclusive);
  BOOST_TEST(gate_status(report()) == 3);
  scale_ratios(earlier, 1.09);
  scale_ratios(later, 1.09);
  BOOST_TEST(gate_status(report()) == 0);
}

BOOST_AUTO_TEST_CASE(a_workload_that_has_lost_a_profilers_results_is_no_pass) {
  cell_of(after, "warp-read", "cupti").ratios.clear();
  BOOST_TEST(gate_status(report()) == 3);
  named(after.workloads, "warp-read").profilers.clear();
  BOOST_TEST(gate_status(report(), "regression") == 3);
  BOOST_TEST(contains(change_in(report(), "warp-read", "checks", "cupti").summary, "AFTER lacks"));
  BOOST_TEST(contains(compared(after, before).upgrade->verdict, "BEFORE lacks"));
}

BOOST_AUTO_TEST_CASE(a_rare_new_crash_and_a_lost_profiler_are_no_pass) {
  set_verdict(cell_of(after, "warp-read", "cupti"), FindingKind::crash, Status::inconclusive, true);
  BOOST_TEST(gate_status(report()) == 3);
  after.profilers.pop_back();
  BOOST_TEST(harm_in(report()) == "missing new cupti-serial profiler");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
