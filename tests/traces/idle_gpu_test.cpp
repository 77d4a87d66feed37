// One trace says how idle the GPU is, why, and how much of that is the profiler.
#include <fmt/format.h>
#include "analysis/model/lists.hpp"
#include "analysis/model/symbols.hpp"
#include "analysis/read/readers.hpp"
#include "tests/analysis/script/cause_checks.hpp"
#include "tests/support/command.hpp"
#include "tests/traces/trace_checks.hpp"

namespace cuperturb::testing {

BOOST_AUTO_TEST_SUITE(idle_gpus)

namespace {

/// A made-up trace of torch.profiler. Times are in microseconds.
struct Kineto {
  std::string header{};
  std::vector<std::string> events{};
  int correlation = 0;

  void add(const char* category, const std::string& name, int begin, int length) {
    events.push_back(fmt::format(
        R"({{"ph": "X", "cat": "{}", "name": "{}", "pid": 1, "tid": 1, "ts": {}, "dur": {}, "args": )"
        R"({{"correlation": {}, "device": 0, "stream": 7, "grid": [4096], "block": [256]}}}})",
        category, name, 1000 + begin, length, correlation));
  }

  void call(const char* api, int begin, int length) {
    ++correlation;
    add("cuda_runtime", api, begin, length);
  }

  void work(const char* api, const char* category, const std::string& name, int called, int begin,
            int length) {
    call(api, called, 5);
    add(category, name, begin, length);
  }

  void kernel(const std::string& name, int called, int begin, int length) {
    work("cudaLaunchKernel", "kernel", name, called, begin, length);
  }

  [[nodiscard]] ImportedTrace imported() const {
    const ScratchFolder folder;
    write_file(folder / "trace",
               fmt::format(R"({{{} "traceEvents": [{}]}})", header, fmt::join(events, ",")));
    return import_trace(folder / "trace");
  }

  [[nodiscard]] Report report() const { return reported(imported()); }
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_call_in_which_the_gpu_idles_is_the_cause) {
  Kineto trace;
  for (int time = 0; time < 40 * 3000; time += 3000) {
    trace.kernel("step", time, time + 10, 90);
    trace.call("cudaFree", time + 10, 2980);
  }
  const Report report = trace.report();
  BOOST_TEST(report.timeline->span_ns.value() == (39 * 3000 + 90) * microsecond);
  BOOST_TEST(report.timeline->gpu_busy_ns.value() == 40 * (90 * microsecond));
  BOOST_TEST(report.timeline->longest_idle_ns.value() == 2910 * microsecond);
  BOOST_TEST(!report.timeline->profiler_overhead_ns);
  BOOST_TEST_REQUIRE(names_of(report.causes) == "slow-call");
  BOOST_TEST(report.causes.front().place.call == "cudaFree");
}

BOOST_AUTO_TEST_CASE(copies_that_fill_the_time_are_the_cause_and_no_kernel_is_asked_about) {
  Kineto trace;
  trace.work("cudaMemcpy", "gpu_memcpy", "Memcpy HtoD (Pageable -> Device)", 0, 10, 200'000);
  trace.kernel("add", 200'030, 200'040, 4000);
  const Report report = trace.report();
  BOOST_TEST_REQUIRE(names_of(report.causes) == "copy-bound");
  BOOST_TEST(contains(report.causes.front().summary, "pageable"));
  BOOST_TEST(report.kernel_questions.empty());
}

BOOST_AUTO_TEST_CASE(pages_that_migrate_are_no_overlap) {
  Timeline timeline;
  timeline.can_tell = {.operations = true, .operation_times = true};
  timeline.operations = {{.start = 10, .end = 2000},
                         {.start = 20, .end = 1500, .kind = OperationKind::copy, .migrates = true}};
  const Report report = reported({.format = "nsys", .processes = {{.timeline = timeline}}});
  BOOST_TEST(names_of(report.causes) == "page-faults");
  BOOST_TEST(report.timeline->copy_compute_overlap_ns.value() == 0);
}

BOOST_AUTO_TEST_CASE(the_profilers_recorded_time_is_not_the_hosts) {
  const auto report_with = [](const char* overhead) {
    Kineto trace;
    trace.add("overhead", overhead, 10, 99'000);
    for (int launch = 0; launch < 6; ++launch) {
      trace.kernel("step", launch == 0 ? 0 : 99'000 + 10 * launch,
                   launch == 0 ? 8 : 98'600 + 500 * launch, launch == 0 ? 2 : 499);
    }
    trace.call("cudaDeviceSynchronize", 99'100, 2510);
    return trace.report();
  };
  const Report report = report_with("Activity Buffer Request");
  BOOST_TEST(report.timeline->profiler_overhead_ns.value() == 99 * millisecond);
  BOOST_TEST(names_of(report.causes) == "");
  const Report drivers = report_with("Command Buffer Full");
  BOOST_TEST(drivers.timeline->profiler_overhead_ns.value() == 0);
  BOOST_TEST(names_of(drivers.causes) == "host-bound");
}

BOOST_AUTO_TEST_CASE(costly_options_are_named_as_a_possible_cause) {
  Kineto trace{.header = R"("with_stack": 1, "record_shapes": 1, "profile_memory": 0,)"};
  for (int time = 0; time < 5000; time += 100) {
    trace.kernel("small", time, time + 8, 10);
  }
  trace.call("cudaDeviceSynchronize", 5000, 5);
  const Report report = trace.report();
  BOOST_TEST(report.traces.at(0).profiler_options ==
             (std::vector<std::string>{"with_stack", "record_shapes"}));
  BOOST_TEST(
      contains(report.causes.at(0).summary, "with_stack, record_shapes, which may be the cause"));
}

BOOST_AUTO_TEST_CASE(ncu_is_offered_only_where_it_runs_and_in_few_words) {
  const auto questions_on = [](const char* gpu, int major, const std::string& kernel) {
    Kineto trace{
        .header = fmt::format(
            R"("deviceProperties": [{{"id": 2, "name": "{}", "computeMajor": {}}}],)", gpu, major)};
    trace.kernel(kernel, 0, 10, 900);
    const Report report = trace.report();
    BOOST_TEST(report.traces.at(0).gpu == gpu);
    return report.kernel_questions;
  };
  BOOST_TEST(questions_on("AMD Instinct MI300X", 9, "mm").empty());
  BOOST_TEST(questions_on("Some GPU", 3, "mm").empty());
  const std::string command =
      questions_on("NVIDIA H100", 9, "mm<" + std::string(5000, 'x') + ">(int)").at(0).command;
  BOOST_TEST(command.size() < 400U);
  BOOST_TEST(contains(command, "regex:^mm.x"));
  BOOST_TEST(shape_text(format::launch_shape(4096, 131072)) == "4096 × 131072");
}

BOOST_AUTO_TEST_CASE(kernels_named_by_their_lines_are_the_same_after_an_edit) {
  for (const char* form :
       {"nvkernel_relax__F1L{}_1_", "relax_{}_gpu", "__omp_offloading_fd_{0}_relax_l{0}"}) {
    const auto trace_with = [form](int line, int length) {
      Kineto trace;
      for (int launch = 0; launch < 10; ++launch) {
        trace.kernel(fmt::format(fmt::runtime(form), line + 20 * (launch % 2)), launch * 10,
                     20 + launch * length, length - 2);
      }
      trace.call("cudaDeviceSynchronize", 100, 10 * length - 70);
      return trace.imported();
    };
    BOOST_TEST(
        found_in(compared(trace_with(120, 3000), trace_with(121, 6000))) == "kernel-time slowdown",
        form);
  }
}

BOOST_AUTO_TEST_CASE(operators_that_go_on_without_cuda_are_warned_of) {
  Kineto trace;
  trace.kernel("step", 0, 10, 9000);
  trace.add("cpu_op", "aten::mm", 9000, 10);
  BOOST_TEST(trace.report().warnings.empty());
  trace.add("cpu_op", "aten::mm", 50'000, 10);
  BOOST_TEST(mentions(trace.report().warnings, "long after its last CUDA call"));
}

BOOST_AUTO_TEST_CASE(a_copy_within_the_device_does_not_wait) {
  Kineto trace;
  trace.work("cudaMemcpy", "gpu_memcpy", "Memcpy DtoD (Device -> Device)", 0, 10, 8000);
  trace.work("cudaMemcpy", "gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", 10, 8010, 10);
  trace.call("cudaExecutionCtxSynchronize", 8030, 2);
  const std::vector<HostCall> calls = trace.imported().processes.at(0).timeline.calls;
  BOOST_TEST(transformed(calls, [](auto& call) { return is_wait(call) ? 1 : 0; }) ==
             (std::vector{0, 1, 1}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
