// What only scripted runs can show of clearing a profiler, of memory and of quotas.
#include "analysis/checks/speed.hpp"
#include "analysis/measure/program.hpp"
#include "analysis/report/report.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/scripted_experiment.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(proofs)

BOOST_AUTO_TEST_CASE(a_range_that_nsys_did_not_match_clears_nothing) {
  const auto report_with = [&](bool has_report) {
    return ScriptedExperiment{
        .program = concurrent_kernels(),
        .tamper =
            [has_report](const Arm& arm, Run& run) {
              Timeline& timeline = witness_trace(run).timeline;
              timeline.ranges = {{0, timeline.end(), scripted_pid, timeline.names.intern("step")}};
              if (arm.profiler) {
                witness_trace(run).notices.push_back(
                    {format::NoticeCode::tool_loaded, "libToolsInjection64.so"});
                run.output.announces_report = has_report;
              }
            },
        .window = {.trigger = ProfilerWindow::Trigger::range, .range = "step"}}
        .report();
  };
  BOOST_TEST(is_ruled_out(report_with(true), FindingKind::serialization));
  const Report report = report_with(false);
  BOOST_TEST(std::ranges::count(report.findings, Status::ruled_out, &Finding::status) == 0);
  BOOST_TEST(
      finding_of(report, FindingKind::hang).advice.find("NSYS_NVTX_PROFILER_REGISTER_ONLY=0") !=
      std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_thread_of_cupti_is_a_sign) {
  const auto report_with = [](const char* module) {
    return ScriptedExperiment{
        .program = concurrent_kernels(),
        .tamper = [](const Arm&, Run& run) { run.supervision.written.clear(); },
        .profiled_program =
            [module](ScriptedProcess& process) {
              process.start_thread(module);
              concurrent_kernels()(process);
            }}
        .report();
  };
  BOOST_TEST(is_ruled_out(report_with("libcupti.so.13"), FindingKind::serialization));
  BOOST_TEST(is_inconclusive(report_with("libc.so.6"), FindingKind::serialization));
}

BOOST_AUTO_TEST_CASE(work_that_is_never_waited_for_has_no_time_to_clear) {
  const Report report =
      ScriptedExperiment{launches(3, 2 * millisecond, 1), {.kernel_stretch = 2}}.report();
  BOOST_TEST(is_inconclusive(report, FindingKind::slowdown));
}

BOOST_AUTO_TEST_CASE(gpu_memory_that_grows_with_the_steps_has_a_rate) {
  constexpr std::uint64_t mebibyte = 1U << 20U;
  const auto leak = [](const Arm& arm, Run& run) {
    ProcessTrace& trace = witness_trace(run);
    std::uint64_t used = 1000 * mebibyte;
    const Nanoseconds step = (trace.timeline.end() - trace.timeline.calls.front().begin) / 60;
    for (Nanoseconds time = trace.timeline.calls.front().begin; time < trace.timeline.end();
         time += step) {
      trace.gpu_memory.push_back({time, used += arm.profiler ? 10 * mebibyte : 0});
    }
  };
  const Report report = ScriptedExperiment{.program = training_loop(), .tamper = leak}.report();
  BOOST_TEST_REQUIRE(is_found(report, FindingKind::memory_growth));
  const std::vector<Evidence>& evidence = finding_of(report, FindingKind::memory_growth).evidence;
  BOOST_TEST(evidence.at(0).metric == "GPU memory");
  BOOST_TEST(evidence.at(1).profiled.value() == 10.0 * mebibyte, boost::test_tools::tolerance(0.1));
}

BOOST_AUTO_TEST_CASE(what_a_profiler_takes_to_start_is_no_growth_unless_it_is_huge) {
  const auto report_with = [](std::uint64_t mebibytes) {
    const auto take = [mebibytes](const Arm& arm, Run& run) {
      witness_trace(run).gpu_memory = {{0, (500 + (arm.profiler ? mebibytes : 0)) << 20U}};
    };
    return ScriptedExperiment{.program = training_loop(), .tamper = take}.report();
  };
  BOOST_TEST(is_ruled_out(report_with(600), FindingKind::memory_growth));
  BOOST_TEST(is_found(report_with(2000), FindingKind::memory_growth));
}

BOOST_AUTO_TEST_CASE(memory_that_only_the_slower_run_caught_is_no_growth) {
  constexpr std::uint64_t gibibyte = 1U << 30U;
  const Script holding_briefly = [](ScriptedProcess& process) {
    concurrent_kernels()(process);
    process.call(CallKind::allocate, "cuMemAlloc", millisecond).amount = 2 * gibibyte;
    process.compute(second);
    process.free_memory();
  };
  const auto read = [](const Arm& arm, Run& run) {
    ProcessTrace& trace = witness_trace(run);
    const Nanoseconds end = trace.timeline.end();
    trace.gpu_memory = {{0, gibibyte}, {end + 1, gibibyte}};
    if (arm.profiler) {
      trace.gpu_memory.insert(trace.gpu_memory.begin() + 1, {end - second / 2, 3 * gibibyte});
    }
  };
  BOOST_TEST(is_ruled_out(ScriptedExperiment{.program = holding_briefly, .tamper = read}.report(),
                          FindingKind::memory_growth));
}

BOOST_AUTO_TEST_CASE(a_mask_that_passes_is_harmless_unless_a_thread_inherits_it) {
  const auto finding_with = [](Nanoseconds held, bool starts_a_thread) {
    const Script pinned = [=](ScriptedProcess& process) {
      process.set_affinity("3", "libnvidia-ml.so.1");
      process.compute(held);
      if (starts_a_thread) {
        process.start_thread("libworker.so");
      }
      process.set_affinity(all_scripted_cpus, "libnvidia-ml.so.1");
      host_only()(process);
    };
    const Report report =
        ScriptedExperiment{.program = host_only(), .profiled_program = pinned}.report();
    BOOST_TEST(is_found(report, FindingKind::affinity));
    return finding_of(report, FindingKind::affinity);
  };
  BOOST_TEST(finding_with(4 * microsecond, false).is_harmless);
  BOOST_TEST(!finding_with(4 * microsecond, true).is_harmless);
  BOOST_TEST(!finding_with(50 * millisecond, false).is_harmless);
}

BOOST_AUTO_TEST_CASE(a_quota_that_throttles_is_a_cause) {
  const auto causes_with = [](std::uint64_t periods) {
    const auto throttle = [periods](const Arm&, Run& run) {
      run.supervision.cpu_time = 60 * millisecond;
      run.supervision.cpu_quota = {0.3, 100 * millisecond, periods,
                                   static_cast<Nanoseconds>(periods) * 70 * millisecond};
    };
    return ScriptedExperiment{.program = host_only(), .tamper = throttle}.report().causes;
  };
  BOOST_TEST(names_of(causes_with(0)) == "");
  BOOST_TEST_REQUIRE(names_of(causes_with(2)) == "cpu-quota");
  BOOST_TEST(causes_with(2).front().cost_share == 0.7, boost::test_tools::tolerance(0.1));
}

BOOST_AUTO_TEST_CASE(a_few_slow_figures_show_as_a_window) {
  const auto report_with = [](double slow) {
    const ScriptedExperiment scripted{host_only()};
    Experiment plan = scripted.plan();
    plan.parameters.metrics = {{"ms", "(.*)"}};
    std::vector<Sample> runs = scripted.samples();
    for (Sample& run : runs) {
      std::vector<double> figures(100, 10 + 0.01 * run.round);
      std::fill_n(figures.begin() + 40, 10, (run.arm.profiler ? slow : 1) * figures.front());
      add_printed(run, figures);
    }
    return report_of(study_experiment(plan, runs));
  };
  BOOST_TEST(is_ruled_out(report_with(1), FindingKind::slowdown));
  const Report report = report_with(3);
  BOOST_TEST_REQUIRE(is_found(report, FindingKind::slowdown));
  BOOST_TEST(finding_of(report, FindingKind::slowdown).evidence.back().ratio.value() == 3,
             boost::test_tools::tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(ncu_counts_the_kernels_of_a_graph) {
  Run run = run_script([](ScriptedProcess& process) {
    process.call(CallKind::other, "cuGraphInstantiate", microsecond).amount = 10;
    in_steps([](ScriptedProcess& each) { each.launch_graph(1, {{}, {}}); }, 6)(process);
  });
  std::vector<HostCall>& calls = witness_trace(run).timeline.calls;
  std::vector<HostCall> graphs;
  std::ranges::copy_if(calls, std::back_inserter(graphs), is_launch);
  std::ranges::find(calls, 10U, &HostCall::amount)->subject = graphs.front().subject;
  const ProfilerWindow window{
      .trigger = ProfilerWindow::Trigger::launches, .from = 10, .length = 25};
  const Window during =
      find_collection(run, find_program(run, scripted_command), window).value().during;
  BOOST_TEST(during.begin == graphs.at(1).begin);
  BOOST_TEST(during.end == graphs.at(4).begin);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
