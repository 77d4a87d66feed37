// Evidence that is lost or cannot be compared must neither clear nor blame a profiler.
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(missing_evidence)

using enum FindingKind;

void check_gpu_findings_are_inconclusive(const Report& report) {
  for (const FindingKind kind :
       {serialization, overlap_loss, blocking_launch, starvation, launch_overhead}) {
    BOOST_TEST(is_inconclusive(report, kind));
  }
}

BOOST_AUTO_TEST_CASE(a_witness_that_is_absent_or_lost_records_clears_nothing) {
  for (const auto tamper : {lose_witness, lose_witness_records}) {
    const Report report = ScriptedExperiment{concurrent_kernels(), {}, tamper}.report();
    check_gpu_findings_are_inconclusive(report);
    BOOST_TEST(is_inconclusive(report, affinity));
    BOOST_TEST(!report.warnings.empty());
  }
}

BOOST_AUTO_TEST_CASE(a_damaged_or_unreadable_trace_clears_nothing) {
  const auto damage = [](const Arm&, Run& run) { witness_trace(run).damaged = true; };
  const auto add_unreadable = [](const Arm&, Run& run) { run.unreadable = {"x is empty"}; };
  check_gpu_findings_are_inconclusive(ScriptedExperiment{copy_overlap(), {}, damage}.report());
  check_gpu_findings_are_inconclusive(
      ScriptedExperiment{copy_overlap(), {}, add_unreadable}.report());
}

BOOST_AUTO_TEST_CASE(launches_that_only_the_recorder_saw_clear_nothing) {
  const auto hide_launches = [](const Arm&, Run& run) {
    std::erase_if(witness_trace(run).timeline.calls, [seen = 0](const HostCall& call) mutable {
      return call.kind == CallKind::kernel_launch && ++seen % 2 == 0;
    });
  };
  check_gpu_findings_are_inconclusive(
      ScriptedExperiment{concurrent_kernels(), {}, hide_launches}.report());
}

BOOST_AUTO_TEST_CASE(missing_kernels_and_kernels_before_their_launch_are_counted_and_blame_nobody) {
  const auto report_with = [](const std::function<void(std::vector<Operation>&)>& damage) {
    return ScriptedExperiment{concurrent_kernels(), traced(),
                              [&damage](const Arm& arm, Run& run) {
                                if (arm.role == Role::profiled) {
                                  damage(recorder_trace(run).timeline.operations);
                                }
                              }}
        .report();
  };
  const Report fewer = report_with([](auto& kernels) { kernels.resize(kernels.size() - 3); });
  BOOST_TEST(finds_nothing(fewer));
  BOOST_TEST(fewer.warnings.at(0) == "[profiler] The recorder has no kernel for 3 launch calls.");

  const Report early = report_with([](auto& kernels) {
    for (Operation& kernel : kernels) {
      kernel.start -= 5 * millisecond;
      kernel.end -= 5 * millisecond;
    }
  });
  BOOST_TEST(finds_nothing(early));
  BOOST_TEST(
      early.warnings.at(0).starts_with("[profiler] The recorder puts 20 GPU operations before"));
}

BOOST_AUTO_TEST_CASE(a_recorder_that_never_attached_gets_no_clean_bill) {
  const auto stand_aside = [](const Arm& arm, Run& run) {
    if (arm.profiler) {
      recorder_trace(run).notices = {{format::NoticeCode::stood_aside, "another client"}};
      recorder_trace(run).timeline = {};
    }
  };
  const Report report = ScriptedExperiment{concurrent_kernels(), traced(), stand_aside}.report();
  for (const FindingKind kind : {serialization, blocking_launch, slowdown, affinity, hang, crash}) {
    BOOST_TEST(is_inconclusive(report, kind));
  }
}

BOOST_AUTO_TEST_CASE(a_program_that_falls_back_to_the_cpu_clears_nothing) {
  check_gpu_findings_are_inconclusive(
      ScriptedExperiment{.program = concurrent_kernels(), .profiled_program = host_only()}
          .report());
}

BOOST_AUTO_TEST_CASE(work_that_differs_in_every_run_clears_nothing) {
  const Script random_shapes = in_steps([](ScriptedProcess& process) {
    const std::uint32_t threads = 1 + process.pick(1024);
    for (Stream stream = 1; stream <= 4; ++stream) {
      process.launch(stream, {.threads = threads});
    }
  });
  const Report report = ScriptedExperiment{random_shapes, {.kernels_take_turns = true}}.report();
  check_gpu_findings_are_inconclusive(report);
  BOOST_TEST(is_found(report, slowdown));
}

BOOST_AUTO_TEST_CASE(launch_sequences_that_differ_between_runs_give_no_false_finding) {
  const Script solver = [](ScriptedProcess& process) {
    in_steps(launches(4, millisecond, 4), 5 + process.pick(20))(process);
  };
  const Script ragged_batches = in_steps(
      [](ScriptedProcess& process) { launches(1 + process.pick(6), millisecond, 4)(process); }, 20);
  const Script data_dependent_kernels = in_steps([](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= 4; ++stream) {
      process.launch(stream, {.duration = 100 * microsecond * (1 + process.pick(20))});
      process.copy_async(stream);
      process.compute(process.pick(200) * microsecond);
    }
  });
  const Script racing_threads = [](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= 3; ++stream) {
      process.switch_to(scripted_pid);
      process.switch_to(process.start_thread("app"));
      for (int step = 0; step < 10; ++step) {
        process.compute(process.pick(3000) * microsecond);
        process.launch(stream, {.duration = millisecond});
        process.wait_for_stream(stream);
      }
    }
  };
  // The allowance of one false finding in a hundred experiments holds here too.
  constexpr std::uint64_t seeds = 50;
  int false_findings = 0;
  for (const Script& program : {solver, ragged_batches, data_dependent_kernels, racing_threads}) {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const Conditions harmless{.recorded = seed % 2 == 0};
      const Check check = finds_nothing(
          ScriptedExperiment{.program = program, .profiled = harmless, .seed = seed}.report());
      BOOST_TEST_WARN(check);
      false_findings += check ? 0 : 1;
    }
  }
  BOOST_TEST(false_findings <= 2);
}

BOOST_AUTO_TEST_CASE(serialization_is_found_although_the_number_of_steps_differs) {
  const Script solver = [](ScriptedProcess& process) {
    in_steps(launches(4, millisecond, 4), 5 + process.pick(20))(process);
  };
  BOOST_TEST(
      is_found(ScriptedExperiment{solver, {.kernels_take_turns = true}}.report(), serialization));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
