#include "analysis/report/views/views.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "analysis/measure/program.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/drawn/subjects.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
namespace {

const WorkloadViews& only_workload(const Report& report) {
  BOOST_TEST_REQUIRE((report.views && report.views->workloads.size() == 1));
  return report.views->workloads.front();
}

template <typename Item>
const Item& item_with(const std::vector<Item>& items, std::string Item::*key,
                      const std::string& value) {
  const auto item = std::ranges::find(items, value, key);
  BOOST_TEST_REQUIRE((item != items.end()), "there is no " << value);
  return *item;
}

const TimelineView& timeline_titled(const Report& report, const std::string& title) {
  return item_with(only_workload(report).timelines, &TimelineView::title, title);
}

const Mark& mark_of(const TimelineView& view, const std::string& kind) {
  return item_with(view.marks, &Mark::kind, kind);
}

/// How many kernels there are, and for how long they run.
std::pair<std::int64_t, std::int64_t> kernels_in(const TimelineView& view) {
  std::pair<std::int64_t, std::int64_t> totals;
  for (const Track& track : view.tracks) {
    for (const Slice& slice : track.slices) {
      if (view.labels.at(slice.label).kind == SliceKind::kernel) {
        totals.first += slice.count;
        totals.second += slice.span.length() - slice.idle_ns;
      }
    }
  }
  return totals;
}

std::size_t slices_in(const TimelineView& view, Span span) {
  std::size_t count = 0;
  for (const Track& track : view.tracks) {
    count += std::ranges::count_if(track.slices, [span](const Slice& slice) {
      return span.begin <= slice.span.begin && slice.span.begin < span.end;
    });
  }
  return count;
}

BOOST_AUTO_TEST_SUITE(views)

BOOST_AUTO_TEST_CASE(are_built_only_on_request) {
  BOOST_TEST(!recording("concurrent-kernels", ViewDetail::none).views);
}

BOOST_AUTO_TEST_CASE(show_the_same_burst_rebuilt_and_under_the_profiler) {
  const Report report = recording("concurrent-kernels");
  const WorkloadViews& views = only_workload(report);
  const TimelineView& profiled = views.timelines.at(3);
  BOOST_TEST(views.timelines.front().title == "rebuilt");
  BOOST_TEST(contains(timeline_titled(report, "reference").note, "stands for it"));
  BOOST_TEST(!timeline_titled(report, "baseline").shows_gpu);
  BOOST_TEST(profiled.title == "cupti-serial");

  BOOST_TEST(views.moments.at(0).title == "Typical step");
  const Span without = views.moments.at(1).spans.at(0).value_or(Span{});
  const Span with = views.moments.at(1).spans.at(3).value_or(Span{});
  BOOST_TEST(without.length() / 100'000 == 20);
  BOOST_TEST(with.length() / 100'000 == 80);
  BOOST_TEST(std::ranges::count(mark_of(profiled, "serialization").spans, with) == 1);
  BOOST_TEST(!mark_of(profiled, "slowdown").is_located);
  BOOST_TEST(timeline_titled(report, "cupti").marks.empty());
}

BOOST_AUTO_TEST_CASE(draw_no_gpu_work_that_was_not_recorded) {
  const Report report = recording("concurrent-kernels-blocking");
  const TimelineView& profiled = timeline_titled(report, "launch-blocking");
  BOOST_TEST(!profiled.shows_gpu);
  BOOST_TEST(kernels_in(profiled).first == 0);
  BOOST_TEST(contains(profiled.note, "inferred"));
  BOOST_TEST(mark_of(profiled, "blocking-launch").is_located);
}

BOOST_AUTO_TEST_CASE(have_every_run_and_the_interval_of_the_verdict) {
  const Report report = recording("concurrent-kernels");
  const Samples& samples = only_workload(report).samples.at(0);
  const Evidence& verdict =
      item_with(finding_of(report, FindingKind::slowdown).evidence, &Evidence::metric, "step");
  BOOST_TEST(std::ssize(samples.baseline) == verdict.rounds);
  BOOST_TEST(std::ssize(samples.profiled) == verdict.rounds);
  BOOST_TEST((verdict.low && samples.evidence.low == verdict.low));
  BOOST_TEST((verdict.high && samples.evidence.high == verdict.high));
}

BOOST_AUTO_TEST_CASE(show_who_pinned_which_thread_and_when) {
  const Report report = recording("copy-overlap");
  const auto& rows = only_workload(report).affinity;
  BOOST_TEST(item_with(rows, &AffinityRow::arm, "baseline").cpu_list == "0-15");
  const AffinityRow& pinned = item_with(rows, &AffinityRow::arm, "legacy (simulation)");
  BOOST_TEST(only_workload(report).samples.at(0).profiled_title == pinned.arm);
  BOOST_TEST(pinned.cpu_list == "0");
  BOOST_TEST(pinned.remark == "set by libcuperturb_recorder.so");
  BOOST_TEST(mark_of(timeline_titled(report, pinned.arm), "affinity").spans.at(0).begin < 0);
  BOOST_TEST(mark_of(timeline_titled(report, "reference"), "gpu-full").is_located);
}

BOOST_AUTO_TEST_CASE(give_a_survey_of_the_cpus_one_row_and_a_hang_its_call) {
  const Run run = run_script([](ScriptedProcess& process) {
    for (const char* cpus : {"0", "1", "2", all_scripted_cpus}) {
      process.set_affinity(cpus, "libsurvey.so");
      process.compute(millisecond);
    }
    process.launch(1);
    process.hang();
  });
  const Program program = find_program(run, scripted_command);
  const auto rows = affinity_rows("arm", thread_masks_of(run, program));
  BOOST_TEST_REQUIRE(rows.size() == 2);
  BOOST_TEST((rows.back().is_passing && rows.back().cpu_list == "0-2"));

  const Sample plain =
      measure_run(run_script([](auto& process) { process.launch(1); }), scripted_command);
  Sample surveyed = measure_run(run, scripted_command);
  surveyed.ending = Ending::exited;  // Only runs that succeed are searched for masks.
  surveyed.code = 0;
  ShownRun shown;
  add_times_of_findings(shown, run, program, {.baselines = {&plain}, .attempts = {&surveyed}});
  const auto& pinned = shown.times[FindingKind::affinity];
  BOOST_TEST_REQUIRE(pinned.size() == 1);
  BOOST_TEST(std::abs(pinned.front().length() - millisecond) < 50 * microsecond);
  const auto& hung = shown.times[FindingKind::hang];
  BOOST_TEST_REQUIRE(hung.size() == 1);
  BOOST_TEST(hung.front().length() > 9 * second);
}

BOOST_AUTO_TEST_CASE(keep_the_workloads_of_one_process_apart) {
  const Report report = recording("quick", ViewDetail::overview);
  BOOST_TEST_REQUIRE((report.views && report.suite));
  BOOST_TEST(report.views->workloads.size() == report.suite->workloads.size());
  const auto has_copy_kernel = [&report](const char* workload) {
    const auto& views = item_with(report.views->workloads, &WorkloadViews::workload, workload);
    return std::ranges::any_of(views.timelines.at(0).labels, [](const SliceLabel& label) {
      return contains(label.name, "accumulate");
    });
  };
  BOOST_TEST(has_copy_kernel("copy-overlap"));
  BOOST_TEST(!has_copy_kernel("concurrent-kernels"));
}

BOOST_AUTO_TEST_CASE(take_the_median_of_each_printed_point) {
  std::vector<std::string> outputs;
  for (const std::string time : {"30", "10", "20"}) {
    outputs.push_back("workload: warp-read\nfloat_10.time: " + time +
                      " us\nfloat_2.time: 1 us\nfloat_int_2.time: 5 us\n"
                      "workload: block-sweep\nthreads_16.time: 7 us\n");
  }
  std::vector<MemoryCurve> curves;
  add_curves(curves, "baseline", outputs, "warp-read");
  BOOST_TEST_REQUIRE(curves.size() == 2);
  const auto& points = curves.front().series.at(0).points;
  BOOST_TEST_REQUIRE(points.size() == 2);
  BOOST_TEST((points.back().x == 10 && points.back().ns == 20'000));
}

BOOST_AUTO_TEST_CASE(mark_only_the_bursts_of_a_finding) {
  const Script script = [](ScriptedProcess& process) {
    in_steps(launches(4, millisecond, 1), 5)(process);
    in_steps(launches(4, millisecond, 4), 3)(process);
  };
  Report report;
  report.findings = {{.kind = FindingKind::serialization, .status = Status::found, .summary = ""},
                     {.kind = FindingKind::starvation, .summary = ""}};
  report.findings.front().place = {.kernel = "spin"};
  report = with_views_of(
      {run_script(script, traced()), run_script(script, traced({.kernels_take_turns = true}))},
      report);
  const TimelineView& after = timeline_titled(report, "after: run 2");
  BOOST_TEST(after.marks.size() == 1);
  BOOST_TEST(mark_of(after, "serialization").spans.size() == 3);
  BOOST_TEST(mark_of(after, "serialization").spans.front().begin > 19 * millisecond);
}

BOOST_AUTO_TEST_CASE(lose_no_work_in_an_overview_and_keep_a_burst_whole) {
  const Report report =
      with_views_of({run_script(in_steps(launches(40, 15 * microsecond, 4), 100), traced())});
  WorkloadViews reduced = only_workload(report);
  const TimelineView whole = reduced.timelines.at(0);
  const Span moment = reduced.moments.at(0).spans.at(0).value_or(Span{});
  for (const std::size_t most : {2000, 400}) {
    reduce_to_overview(reduced, most);
    const TimelineView& overview = reduced.timelines.at(0);
    BOOST_TEST(slices_in(overview, overview.work) <= most);
    BOOST_TEST((kernels_in(overview) == kernels_in(whole)));
    BOOST_TEST(slices_in(overview, moment) == 81);
  }
}

BOOST_AUTO_TEST_CASE(have_the_gaps_that_the_totals_count_also_in_an_overview) {
  const Report report = recording("record");
  const TimelineSummary totals = report.timeline.value_or(TimelineSummary{});
  WorkloadViews views = only_workload(report);
  for (const std::size_t most : {overview_slices, std::size_t{20}}) {
    reduce_to_overview(views, most);
    const GpuRow& gpu = views.timelines.at(0).gpus.at(0);
    std::int64_t idle = 0;
    std::int64_t longest = 0;
    for (const Slice& gap : gpu.gaps) {
      idle += gap.span.length() - gap.idle_ns;
      longest = std::max(longest, gap.count == 1 ? gap.span.length() : 0);
    }
    BOOST_TEST((gpu.work.length() - idle == totals.gpu_busy_ns));
    BOOST_TEST((longest == totals.longest_idle_ns));
  }
}

BOOST_AUTO_TEST_CASE(number_a_kernel_like_its_launch_whatever_order_it_runs_in) {
  const Script script = [](ScriptedProcess& process) {
    // The third overtakes the second, which waits for the first.
    for (const unsigned stream : {1, 1, 2}) {
      process.launch(stream);
    }
    process.wait_for_all();
  };
  const Report report = with_views_of({run_script(script, traced())});
  const TimelineView& view = timeline_titled(report, "run 1");
  std::map<SliceKind, std::map<std::uint32_t, Slice>> numbered;
  for (const Track& track : view.tracks) {
    for (const Slice& slice : track.slices) {
      numbered[view.labels.at(slice.label).kind][slice.ordinal] = slice;
    }
  }
  const auto& kernels = numbered[SliceKind::kernel];
  BOOST_TEST(kernels.at(3).span.begin < kernels.at(2).span.begin);
  for (const std::uint32_t ordinal : {1, 2, 3}) {
    BOOST_TEST(kernels.at(ordinal).launched() ==
               numbered[SliceKind::submit].at(ordinal).span.begin);
  }
  BOOST_TEST(view.kernels.at(0).count == 3);
}

BOOST_AUTO_TEST_CASE(count_lost_kernels_but_not_those_outside_a_window) {
  const auto view_without = [](std::ptrdiff_t first, std::ptrdiff_t past) {
    Run run = run_script(in_steps(launches(10, millisecond, 1), 30), traced());
    for (ProcessTrace& trace : run.traces) {
      if (auto& work = trace.timeline.operations; !work.empty()) {
        work.erase(work.begin() + first, work.begin() + past);
      }
    }
    return timeline_titled(with_views_of({run}), "run 1");
  };
  BOOST_TEST(view_without(0, 100).missing_kernels == 0);
  BOOST_TEST(view_without(200, 300).missing_kernels == 0);
  const TimelineView nearly_whole = view_without(100, 101);
  BOOST_TEST((nearly_whole.missing_kernels == 1 && nearly_whole.gpus.size() == 1));
  const TimelineView torn = view_without(100, 150);
  BOOST_TEST((torn.missing_kernels == 50 && torn.gpus.empty()));
}

BOOST_AUTO_TEST_CASE(say_how_many_rows_an_overview_lacks) {
  const Report report =
      with_views_of({run_script(in_steps(launches(200, millisecond, 200), 1), traced())});
  WorkloadViews reduced = only_workload(report);
  reduce_to_overview(reduced);
  const TimelineView& view = reduced.timelines.at(0);
  BOOST_TEST(view.tracks.size() == overview_tracks);
  BOOST_TEST(view.tracks_left_out ==
             timeline_titled(report, "run 1").tracks.size() - overview_tracks);
  BOOST_TEST(view.tracks.back().name == "thread 1 calls");
}

BOOST_AUTO_TEST_CASE(of_an_upgrade_set_before_beside_after) {
  const std::filesystem::path recordings = RECORDINGS;
  Change slower{.subject = program_time_metric,
                .kind = "regression",
                .direction = Direction::worse,
                .status = Status::found,
                .workload = "concurrent-kernels",
                .evidence = Evidence{"", "ns"},
                .before_samples = {1, 2},
                .after_samples = {3, 4, 5}};
  Report report;
  report.upgrade = {.before = {},
                    .after = "",
                    .changes = {slower},
                    .curves = {{slower.workload, "double", {{1, 10, 20}}}}};
  report.views =
      views_across(recordings / "concurrent-kernels", recordings / "concurrent-kernels-blocking",
                   report, {.views = ViewDetail::overview});
  const WorkloadViews& views = only_workload(report);
  BOOST_TEST(timeline_titled(report, "before: reference").marks.empty());
  BOOST_TEST(!mark_of(timeline_titled(report, "after: reference"), "regression").is_located);
  BOOST_TEST(std::ranges::count(views.moments.at(0).spans, std::optional<Span>()) == 0);
  BOOST_TEST(views.samples.at(0).profiled == slower.after_samples);
  BOOST_TEST(views.curves.at(0).title == "Reading doubles");
  BOOST_TEST(views.curves.at(0).series.at(1).points.at(0).ns == 20);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace cuperturb::testing
