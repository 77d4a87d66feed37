// Real traces against each other.
#include "analysis/measure/profile.hpp"
#include "analysis/model/symbols.hpp"
#include "tests/traces/trace_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(recorded_pairs)

using enum FindingKind;

const std::vector<std::pair<std::filesystem::path, std::filesystem::path>> real_pairs{
    {own("nsys-streams"), own("nsys-streams-launch-blocking")},
    {own("nsys-one-queue-event-trace-off"), own("nsys-one-queue-event-trace-on")},
    {own("kineto-resnet18"), own("kineto-resnet18-launch-blocking")},
    {historic("streams-cuda21-off"), historic("streams-cuda21-on")},
    {historic("streams-cuda22-off"), historic("streams-cuda22-on")}};

Report real_pair(std::size_t index) {
  return compare_traces(real_pairs.at(index).first, real_pairs.at(index).second);
}

BOOST_AUTO_TEST_CASE(blocking_launches_serialize_streams_and_leave_copies_hidden) {
  const Report report = real_pair(0);
  BOOST_TEST_REQUIRE(found_in(report) == "serialization blocking-launch slowdown");
  BOOST_TEST(is_ruled_out(report, overlap_loss));
  // The kernel that grows to 20 ms is waiting for another.
  BOOST_TEST(is_not_found(report, kernel_time));
  BOOST_TEST(is_ruled_out(report, work_change));
  const Finding& finding = finding_of(report, serialization);
  BOOST_TEST(finding.picture.has_value());
  BOOST_TEST(!finding.place.kernel.empty());
  BOOST_TEST(contains(finding.advice, "CUDA_LAUNCH_BLOCKING"));
  BOOST_TEST(report.findings.size() == all_finding_kinds().size());
  BOOST_TEST(report.traces.size() == 2U);
}

BOOST_AUTO_TEST_CASE(traced_events_serialize_streams_without_blocking) {
  const Report report = real_pair(1);
  BOOST_TEST_REQUIRE(found_in(report) == "serialization slowdown");
  BOOST_TEST(is_ruled_out(report, blocking_launch));
  BOOST_TEST(is_not_found(report, kernel_time));
  const Evidence at_once = evidence_on(report, serialization, "kernels at once");
  BOOST_CHECK_CLOSE(at_once.baseline.value(), 3.9, 1);
  BOOST_CHECK_CLOSE(at_once.profiled.value(), 1.0, 1);
  BOOST_TEST((at_once.source == "trace" && !at_once.low && !at_once.high));
  BOOST_TEST(contains(finding_of(report, serialization).advice, "--cuda-event-trace=false"));
}

BOOST_AUTO_TEST_CASE(blocking_launches_on_one_stream_lose_no_overlap) {
  const Report report = real_pair(2);
  BOOST_TEST(found_in(report) == "blocking-launch");
  BOOST_TEST(is_not_applicable(report, serialization));
  BOOST_TEST(is_not_applicable(report, overlap_loss));
  BOOST_TEST(is_ruled_out(report, kernel_time));
  BOOST_TEST(is_inconclusive(report, slowdown));
  const Evidence late = evidence_on(report, blocking_launch, "launches that outlast their kernel");
  BOOST_TEST(late.baseline_text == "3 of 898");
  BOOST_TEST(late.profiled_text == "898 of 898");
}

BOOST_AUTO_TEST_CASE(the_old_profiler_lost_overlap_until_it_was_fixed) {
  BOOST_TEST(found_in(real_pair(3)) == "overlap-loss slowdown");
  BOOST_TEST(is_inconclusive(real_pair(3), serialization));
  BOOST_TEST(is_ruled_out(real_pair(3), speedup));
  BOOST_TEST(found_in(real_pair(4)) == "");
  BOOST_TEST(is_ruled_out(real_pair(4), overlap_loss));
}

BOOST_AUTO_TEST_CASE(a_trace_against_itself_finds_nothing_and_a_swapped_pair_blames_nothing) {
  for (const auto& [before, after] : real_pairs) {
    BOOST_TEST_CONTEXT(before) {
      BOOST_TEST(found_in(compare_traces(before, before)) == "");
      BOOST_TEST(found_in(compare_traces(after, after)) == "");
      const std::string swapped = found_in(compare_traces(after, before));
      BOOST_TEST((swapped.empty() || swapped == "speedup"), swapped);
    }
  }
  const auto log = historic("cuda-profile-9800gx2");
  const Report report = compare_traces(log, log);
  BOOST_TEST(is_ruled_out(report, blocking_launch));
  BOOST_TEST(is_inconclusive(report, overlap_loss));
}

BOOST_AUTO_TEST_CASE(other_work_gets_a_warning_and_no_blame) {
  // The three programs under nsys share a kernel, and the two runs of simpleStreams a GPU.
  const std::vector<std::filesystem::path> files{own("nsys-streams-launch-blocking"),
                                                 own("nsys-one-queue-event-trace-off"),
                                                 own("nsys-own-causes"),
                                                 historic("cuda-profile-9800gx2"),
                                                 historic("streams-cuda21-off"),
                                                 historic("streams-gtx280")};
  for (const auto& before : files) {
    for (const auto& after : files) {
      if (before != after) {
        const Report report = compare_traces(before, after);
        BOOST_TEST_CONTEXT(before << " and " << after) {
          BOOST_TEST(report.warnings.at(0).starts_with("The traces are not of the same work"));
          BOOST_TEST(found_in(report) == "");
          BOOST_TEST(is_inconclusive(report, serialization));
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(another_format_may_spell_names_otherwise_and_lack_shapes) {
  ImportedTrace after = altered(import_trace(real_pairs.at(1).second), [](Timeline& timeline) {
    timeline.can_tell.launch_shapes = false;
    for (Operation& kernel : timeline.operations) {
      kernel.name = timeline.names.intern(bare_kernel_name(timeline.names[kernel.name]));
      kernel.amount = 0;
    }
  });
  after.format = "kineto";
  BOOST_TEST(found_in(compared(import_trace(real_pairs.at(1).first), after)) ==
             "serialization slowdown");
}

BOOST_AUTO_TEST_CASE(without_calls_kernels_that_take_turns_are_still_seen) {
  const Report report = compared(import_trace(real_pairs.at(1).first),
                                 altered(import_trace(real_pairs.at(1).second), drop_calls));
  BOOST_TEST(is_found(report, serialization));
  BOOST_TEST(is_inconclusive(report, blocking_launch));
  BOOST_TEST(is_inconclusive(report, launch_overhead));
}

/// A job whose ranks ran as these traces did.
ImportedTrace job_of(const std::vector<std::filesystem::path>& ranks) {
  ImportedTrace job = import_trace(ranks.front());
  job.devices_are_separate = true;
  for (const auto& rank : std::span(ranks).subspan(1)) {
    job.processes.push_back(import_trace(rank).processes.at(0));
  }
  return job;
}

BOOST_AUTO_TEST_CASE(one_rank_that_blocks_is_found_and_nothing_else_is_blamed_for_it) {
  const auto& [training, blocked_training] = real_pairs.at(2);
  const ImportedTrace one_of_four = job_of({training, training, training, blocked_training});
  const Report report = compared(job_of({training, training, training, training}), one_of_four);
  BOOST_TEST(found_in(report) == "blocking-launch");
  BOOST_TEST(contains(finding_of(report, blocking_launch).summary, "some ranks"));
  BOOST_TEST(found_in(compared(one_of_four, one_of_four)) == "");

  const auto& [streams, blocked_streams] = real_pairs.at(0);
  BOOST_TEST(found_in(compared(job_of({streams, streams}), job_of({streams, blocked_streams}))) ==
             "serialization blocking-launch slowdown");
}

BOOST_AUTO_TEST_CASE(a_kernel_that_waits_is_not_blamed_where_its_company_cannot_be_seen) {
  for (const bool has_times : {true, false}) {
    const auto as_a_log = [has_times](Timeline& timeline) {
      timeline.can_tell.streams = false;
      timeline.can_tell.operation_times = has_times;
      Nanoseconds next_free = 0;
      for (Operation& work : timeline.operations) {
        work.stream = 0;
        if (!has_times) {
          work.end = next_free + work.duration();
          work.start = std::exchange(next_free, work.end);
        }
      }
    };
    BOOST_TEST(is_not_found(compared(altered(import_trace(real_pairs.at(0).first), as_a_log),
                                     altered(import_trace(real_pairs.at(0).second), as_a_log)),
                            kernel_time));
  }
}

BOOST_AUTO_TEST_CASE(a_gpu_clock_that_runs_ahead_is_warned_of_and_changes_no_verdict) {
  const auto ahead = [](const std::filesystem::path& file) {
    return altered(import_trace(file), [](Timeline& timeline) {
      for (Operation& work : timeline.operations) {
        work.start += 20 * microsecond;
        work.end += 20 * microsecond;
      }
    });
  };
  const Report same = compared(import_trace(real_pairs.at(0).first), ahead(real_pairs.at(0).first));
  BOOST_TEST(found_in(same) == "");
  BOOST_TEST(mentions(same.warnings, "clocks disagree"));
  BOOST_TEST(
      is_found(compared(import_trace(real_pairs.at(2).first), ahead(real_pairs.at(2).second)),
               blocking_launch));
}

BOOST_AUTO_TEST_CASE(other_launch_shapes_are_named_as_the_difference) {
  const ImportedTrace trace = import_trace(real_pairs.at(0).first);
  const Report report = compared(trace, altered(trace, [](Timeline& timeline) {
                                   for (Operation& work : timeline.operations) {
                                     work.amount += work.kind == OperationKind::kernel ? 1 : 0;
                                   }
                                 }));
  BOOST_TEST(mentions(report.warnings, "the same kernels in other shapes"));
}

BOOST_AUTO_TEST_CASE(the_slowdown_of_bursts_is_not_given_as_the_programs) {
  const Report report = real_pair(0);
  BOOST_CHECK_CLOSE(evidence_on(report, slowdown, "time in bursts").ratio.value(), 3.12, 1);
  BOOST_CHECK_CLOSE(finding_of(report, slowdown).program_cost.value(), 0.76, 2);
}

BOOST_AUTO_TEST_CASE(overlap_that_simplestreams_gains_is_a_speedup) {
  BOOST_TEST(found_in(compare_traces(real_pairs.at(3).second, real_pairs.at(3).first)) ==
             "speedup");
}

/// The first two runs of one arm of a recorded experiment. Each is what `record` would leave.
std::vector<std::filesystem::path> two_runs(const std::string& recording, const std::string& arm) {
  std::vector<std::filesystem::path> runs;
  for (const auto& run :
       std::filesystem::directory_iterator(RECORDINGS "/" + recording + "/runs")) {
    if (run.path().string().ends_with(arm)) {
      runs.push_back(run.path());
    }
  }
  std::ranges::sort(runs);
  return {runs.at(0), runs.at(1)};
}

BOOST_AUTO_TEST_CASE(two_recorded_runs_give_the_verdicts_of_their_experiment) {
  for (const auto& [recording, arm, expected] :
       {std::tuple{"concurrent-kernels", "profiled-p1", "serialization slowdown"},
        {"concurrent-kernels", "profiled-p2", ""},
        {"nvcc-copies", "profiled-p1", "overlap-loss blocking-launch slowdown"},
        {"nvcc-copies", "profiled-p2", ""}}) {
    const auto references = two_runs(recording, "reference");
    const auto profiled = two_runs(recording, arm);
    BOOST_TEST_CONTEXT(recording << " " << arm) {
      BOOST_TEST(found_in(compare_traces(references[0], profiled[0])) == expected);
      BOOST_TEST(found_in(compare_traces(references[0], references[1])) == "");
      BOOST_TEST(found_in(compare_traces(profiled[0], profiled[1])) == "");
    }
  }
}

BOOST_AUTO_TEST_CASE(names_are_made_bare) {
  for (const char* symbol :
       {"_ZN2at6native4fillILi4EEEvPf", "void at::native::fill<(int)4>(float *)", "fill",
        "std::enable_if<!(false), void>::type at::(anonymous namespace)::fill<4>(float*)",
        "void at::native::fill<4, at::native::Fun...", "<unnamed>::fill(float*)"}) {
    BOOST_TEST(bare_kernel_name(symbol) == "fill");
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
