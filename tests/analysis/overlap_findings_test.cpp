// serialization and overlap-loss, and what only looks like them.
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(overlap_findings)

using enum FindingKind;

const Conditions serializing{.kernels_take_turns = true};
const Conditions blocking{.launches_block = true};

BOOST_AUTO_TEST_CASE(a_serializing_profiler_is_found_from_its_timeline_alone) {
  const Report report =
      ScriptedExperiment{concurrent_kernels(), traced(serializing), lose_canaries}.report();
  BOOST_TEST_REQUIRE(is_found(report, serialization));
  const Finding& finding = finding_of(report, serialization);
  BOOST_TEST(finding.evidence.at(0).source == "recorder");
  BOOST_CHECK_CLOSE(finding.evidence.at(0).baseline.value_or(0), 4.0, 2);
  BOOST_CHECK_CLOSE(finding.evidence.at(0).profiled.value_or(0), 1.0, 2);
  BOOST_CHECK_CLOSE(finding.program_cost.value_or(0), 3.0, 3);
  BOOST_TEST(is_ruled_out(report, blocking_launch));
  BOOST_TEST(is_not_applicable(report, overlap_loss));
  BOOST_TEST(is_ruled_out(report, starvation));
}

BOOST_AUTO_TEST_CASE(a_serializing_profiler_is_found_from_the_canary_alone) {
  const Report report = ScriptedExperiment{concurrent_kernels(), serializing}.report();
  BOOST_TEST_REQUIRE(is_found(report, serialization));
  BOOST_TEST(finding_of(report, serialization).evidence.at(0).source == "inferred");
}

BOOST_AUTO_TEST_CASE(noise_beside_a_failing_canary_does_not_add_up_to_a_loss) {
  const auto fail_canaries = [](const Arm& arm, Run& run) {
    if (arm.role == Role::canary && arm.profiler) {
      witness_trace(run).canary_probes = canary_probes_under(serializing);
    }
  };
  const Conditions noisy{.jitter = 0.4};
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const ScriptedExperiment experiment{
        concurrent_kernels(), noisy, fail_canaries, {}, noisy, 60, seed};
    BOOST_TEST(is_not_found(experiment.report(), serialization));
  }
}

BOOST_AUTO_TEST_CASE(one_pair_gives_a_provisional_finding) {
  const Report report =
      ScriptedExperiment{.program = concurrent_kernels(), .profiled = serializing, .rounds = 1}
          .report();
  BOOST_TEST(is_found(report, serialization));
  BOOST_TEST(is_found(report, slowdown));  // Lost overlap is no noise.
  BOOST_TEST(report.experiment.value_or(ExperimentSummary{}).provisional);
}

BOOST_AUTO_TEST_CASE(a_second_pair_does_not_undo_what_one_finds) {
  for (const int rounds : {2, 3}) {
    const Report report =
        ScriptedExperiment{.program = concurrent_kernels(),
                           .profiled = {.kernels_take_turns = true, .jitter = 0.03},
                           .rounds = rounds}
            .report();
    BOOST_TEST(is_found(report, serialization));
  }
}

BOOST_AUTO_TEST_CASE(timestamps_that_barely_cross_are_no_overlap_to_lose) {
  // Tracing stretches the nodes of a chain beyond the span that they have without it.
  const auto stretched_and_crossing = [](const Arm& arm, Run& run) {
    if (arm.role == Role::reference) {
      std::vector<Operation>& kernels = recorder_trace(run).timeline.operations;
      for (std::size_t index = 0; index < kernels.size(); ++index) {
        const auto place = static_cast<Nanoseconds>(index % 4);
        kernels[index].start = kernels[index - place].start + place * 2400 * microsecond;
        kernels[index].end = kernels[index].start + 2400 * microsecond + 30;
      }
    }
  };
  const Report report =
      ScriptedExperiment{in_steps(launches(4, 2 * millisecond, 1)),
                         {.launch_cost = 500 * microsecond, .launches_block = true},
                         stretched_and_crossing}
          .report();
  BOOST_TEST(is_not_applicable(report, serialization));
}

BOOST_AUTO_TEST_CASE(a_light_profiler_is_cleared) {
  for (const Conditions& profiled : {Conditions{}, traced()}) {
    const Report kernels = ScriptedExperiment{concurrent_kernels(), profiled}.report();
    BOOST_TEST(is_ruled_out(kernels, serialization));
    BOOST_TEST(finds_nothing(kernels));
    const Report copies = ScriptedExperiment{copy_overlap(), profiled}.report();
    BOOST_TEST(is_ruled_out(copies, overlap_loss));
    BOOST_TEST(finds_nothing(copies));
  }
}

BOOST_AUTO_TEST_CASE(a_longer_span_alone_is_only_a_slowdown) {
  const Report report =
      ScriptedExperiment{concurrent_kernels(), serializing, lose_canaries}.report();
  BOOST_TEST(is_inconclusive(report, serialization));
  BOOST_TEST(is_found(report, slowdown));
}

BOOST_AUTO_TEST_CASE(without_a_whole_reference_lost_overlap_is_inconclusive) {
  for (ScriptedExperiment experiment : {ScriptedExperiment{.program = {}, .tamper = lose_reference},
                                        {.program = {}, .tamper = cut_reference_after(2)}}) {
    experiment.profiled = blocking;
    experiment.program = concurrent_kernels();
    BOOST_TEST(is_inconclusive(experiment.report(), serialization));
    experiment.program = copy_overlap();
    BOOST_TEST(is_inconclusive(experiment.report(), overlap_loss));
  }
}

BOOST_AUTO_TEST_CASE(copies_without_times_in_the_reference_are_missing_evidence) {
  const auto untime_copies = [](const Arm& arm, Run& run) {
    if (arm.role == Role::reference) {
      Timeline& timeline = recorder_trace(run).timeline;
      timeline.untimed_operations = std::erase_if(
          timeline.operations, [](auto& work) { return work.kind == OperationKind::copy; });
    }
  };
  BOOST_TEST(is_inconclusive(ScriptedExperiment{copy_overlap(), blocking, untime_copies}.report(),
                             overlap_loss));
}

BOOST_AUTO_TEST_CASE(a_failed_canary_is_no_finding_without_overlap_to_lose) {
  const Script one_stream = in_steps(launches(4, 2 * millisecond, 1));
  const Script chained_by_events = in_steps([](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= 4; ++stream) {
      process.launch(stream);
      process.record_event(1, stream);
      process.make_stream_wait(stream % 4 + 1, 1);
    }
  });
  for (const Script& program : {one_stream, chained_by_events, copy_overlap()}) {
    const Report report = ScriptedExperiment{program, traced(serializing)}.report();
    BOOST_TEST(is_not_applicable(report, serialization));
    BOOST_TEST(finds_nothing(report));
  }
}

BOOST_AUTO_TEST_CASE(what_limits_both_arms_is_not_blamed_on_the_profiler) {
  for (const Conditions& machine : {serializing, blocking}) {
    BOOST_TEST(finds_nothing(ScriptedExperiment{
        .program = concurrent_kernels(), .profiled = traced(machine), .baseline = machine}
                                 .report()));
  }
}

BOOST_AUTO_TEST_CASE(longer_kernels_are_not_serialization) {
  const Conditions slower{.kernel_stretch = 1.5};
  BOOST_TEST(is_ruled_out(ScriptedExperiment{concurrent_kernels(), traced(slower)}.report(),
                          serialization));
  BOOST_TEST(
      is_not_found(ScriptedExperiment{concurrent_kernels(), slower}.report(), serialization));
  BOOST_TEST(
      is_not_found(ScriptedExperiment{copy_overlap(), traced(slower)}.report(), overlap_loss));
}

BOOST_AUTO_TEST_CASE(starvation_is_not_serialization) {
  for (const bool recorded : {false, true}) {
    const Conditions dear_launches{.launch_cost = 9 * microsecond, .recorded = recorded};
    const Report report = ScriptedExperiment{short_kernels(), dear_launches}.report();
    BOOST_TEST(is_found(report, starvation));
    BOOST_TEST(is_ruled_out(report, serialization));
    BOOST_TEST(is_ruled_out(report, blocking_launch));
  }
}

BOOST_AUTO_TEST_CASE(serialized_short_kernels_are_not_starvation) {
  const Report report = ScriptedExperiment{short_kernels(), traced(serializing)}.report();
  BOOST_TEST(is_found(report, serialization));
  BOOST_TEST(is_ruled_out(report, starvation));
}

BOOST_AUTO_TEST_CASE(traced_events_serialize_only_a_program_that_records_them) {
  const Conditions event_tracing{.events_hold_back_streams = true};
  const Script with_events = in_steps([](ScriptedProcess& process) {
    for (int stream = 1; stream <= 4; ++stream) {
      process.launch(stream);
      process.record_event(stream, stream);
    }
  });
  const Report report = ScriptedExperiment{with_events, event_tracing}.report();
  BOOST_TEST(is_found(report, serialization));
  BOOST_TEST(contains(finding_of(report, serialization).advice, "--cuda-event-trace=false"));
  BOOST_TEST(is_ruled_out(report, blocking_launch));
  BOOST_TEST(finds_nothing(ScriptedExperiment{concurrent_kernels(), event_tracing}.report()));
}

BOOST_AUTO_TEST_CASE(events_that_only_time_a_burst_hold_nothing_back) {
  const Script timed = in_steps([](ScriptedProcess& process) {
    process.record_event(1, default_stream);
    launches(400, 15 * microsecond, 4)(process);
    process.record_event(2, default_stream);
  });
  const Conditions profiled{.launch_cost = 9 * microsecond, .events_hold_back_streams = true};
  const Report report = ScriptedExperiment{timed, profiled}.report();
  BOOST_TEST(is_ruled_out(report, serialization));
  BOOST_TEST(is_found(report, starvation));
}

BOOST_AUTO_TEST_CASE(blocked_launches_lose_copy_overlap_in_one_issue_order_only) {
  const Report lost = ScriptedExperiment{copy_overlap(), blocking}.report();
  BOOST_TEST(is_found(lost, overlap_loss));
  BOOST_TEST(is_not_applicable(lost, serialization));
  const Report kept = ScriptedExperiment{copy_overlap(IssueOrder::alternating), blocking}.report();
  BOOST_TEST(is_ruled_out(kept, overlap_loss));
  BOOST_TEST(is_found(kept, blocking_launch));
}

BOOST_AUTO_TEST_CASE(queued_copies_that_wait_for_kernels_need_a_timeline) {
  const Conditions in_turn{.copies_take_turns_with_kernels = true};
  const Report seen = ScriptedExperiment{copy_overlap(), traced(in_turn)}.report();
  BOOST_TEST(is_found(seen, overlap_loss));
  BOOST_TEST(is_ruled_out(seen, blocking_launch));
  BOOST_TEST(is_inconclusive(ScriptedExperiment{copy_overlap(), in_turn}.report(), overlap_loss));
}

BOOST_AUTO_TEST_CASE(serialized_kernels_beside_a_hidden_copy_lose_no_copy_overlap) {
  const Script program = in_steps([](ScriptedProcess& process) {
    launches(4, 2 * millisecond, 4)(process);
    process.copy_async(5, {.duration = millisecond});
  });
  for (const Conditions& profiled : {serializing, traced(serializing)}) {
    const Report report = ScriptedExperiment{program, profiled}.report();
    BOOST_TEST(is_found(report, serialization));
    BOOST_TEST(is_not_found(report, overlap_loss));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
