// Results for each kernel, stream, call and range; a finding's place; the ncu command.
#include <algorithm>

#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/analysis/script/verdict_checks.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(breakdown)

constexpr const char* saxpy = "_ZN4blas5saxpyIfEEvPT_i";

/// "name (shape) × count" for each row, in order.
std::string rows_of(const Report& report, Scope scope) {
  std::string text;
  for (const BreakdownRow& row : report.breakdown) {
    if (row.scope == scope) {
      text += (text.empty() ? "" : ", ") + row.name +
              (row.shape.empty() ? "" : " (" + row.shape + ")") + ": " +
              std::to_string(static_cast<int>(row.count));
    }
  }
  return text;
}

void check_times(const Report& report, const std::string& name, const std::string& metric,
                 double baseline_ms, double profiled_ms) {
  BOOST_TEST_INFO_SCOPE(name << ", " << metric);
  const auto row = std::find_if(report.breakdown.begin(), report.breakdown.end(),
                                [&name](auto& each) { return each.name == name; });
  BOOST_TEST_REQUIRE((row != report.breakdown.end()));
  const auto times = std::find_if(row->measurements.begin(), row->measurements.end(),
                                  [&metric](auto& each) { return each.metric == metric; });
  BOOST_TEST_REQUIRE((times != row->measurements.end()));
  BOOST_CHECK_CLOSE(times->baseline.value_or(0) / millisecond, baseline_ms, 2);
  BOOST_CHECK_CLOSE(times->profiled.value_or(0) / millisecond, profiled_ms, 2);
}

const Script mixed_work = in_steps([](ScriptedProcess& process) {
  process.launch(7, {saxpy, 1 * millisecond, 2, 64});
  process.launch(7, {saxpy, 1 * millisecond, 2, 64});
  process.launch(3, {saxpy, 5 * millisecond, 8, 128});
  process.launch(default_stream, {"f", 500 * microsecond});
  process.copy_async(3);
});

BOOST_AUTO_TEST_CASE(each_scope_has_its_rows_with_the_most_time_first) {
  const Report report = ScriptedExperiment{mixed_work, traced({.kernel_stretch = 2})}.report();
  BOOST_TEST(rows_of(report, Scope::kernel) ==
             "blas::saxpy<float> (8 × 128): 5, blas::saxpy<float> (2 × 64): 10, f (1 × 256): 5");
  BOOST_TEST(rows_of(report, Scope::stream) == "2: 10, 1: 10, default: 5");
  BOOST_TEST(rows_of(report, Scope::call) ==
             "cuCtxSynchronize: 5, cuLaunchKernel: 20, cuMemcpyAsync: 5, cuStreamCreate: 2");
  BOOST_TEST(rows_of(report, Scope::range) == "");
  check_times(report, "blas::saxpy<float>", "on the GPU", 5, 10);
  check_times(report, "1", "on the GPU", 1, 2);
  check_times(report, "cuLaunchKernel", "call", 0.004, 0.0055);
}

BOOST_AUTO_TEST_CASE(without_a_timeline_only_calls_are_timed) {
  const Report report = ScriptedExperiment{mixed_work, {}, lose_reference}.report();
  check_times(report, "f", "call", 0.004, 0.004);
  for (const BreakdownRow& row : report.breakdown) {
    for (const Evidence& measurement : row.measurements) {
      BOOST_TEST(measurement.metric == "call");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_range_includes_those_within_it) {
  const Script program = in_steps([](ScriptedProcess& process) {
    process.in_range("step", [](ScriptedProcess& same) {
      same.in_range("forward", launches(3, 2 * millisecond, 1));
      launches(1, 1 * millisecond, 1)(same);
      same.in_range("backward", launches(2, 4 * millisecond, 1));
    });
    process.launch(1);
  });
  const Report report = ScriptedExperiment{program, traced()}.report();
  BOOST_TEST(rows_of(report, Scope::range) == "step: 30, backward: 10, forward: 15");
  check_times(report, "step", "on the GPU", 2.5, 2.5);
}

BOOST_AUTO_TEST_CASE(a_thread_without_a_range_borrows_that_of_another) {
  const Script program = [](ScriptedProcess& process) {
    process.in_range("epoch", [](ScriptedProcess& same) {
      const std::uint32_t named = same.start_thread("app");
      const std::uint32_t unnamed = same.start_thread("app");
      same.switch_to(named);
      same.compute(10 * microsecond);
      same.in_range("load", launches(20, 1 * millisecond, 1));
      same.switch_to(unnamed);
      same.compute(1 * millisecond);
      same.launch(2);
      same.switch_to(scripted_pid);
      same.compute(30 * microsecond);
      same.launch(3);
      same.wait_for_all();
    });
  };
  BOOST_TEST(rows_of(ScriptedExperiment{program}.report(), Scope::range) == "load: 20, epoch: 2");
}

BOOST_AUTO_TEST_CASE(identical_bursts_in_different_ranges_keep_their_own_times) {
  const Script program = [](ScriptedProcess& process) {
    process.in_range("short", in_steps(launches(4, 1 * millisecond, 4), 3));
    process.in_range("long", in_steps(launches(4, 5 * millisecond, 4), 4));
  };
  const Report report = ScriptedExperiment{program, {.kernels_take_turns = true}}.report();
  check_times(report, "short", "burst", 1.02, 4);
  check_times(report, "long", "burst", 5.02, 20);
}

BOOST_AUTO_TEST_CASE(a_finding_names_the_longest_kernel_of_the_burst_that_grew_most) {
  const auto beside_another = [](const Kernel& kernel) {
    return in_steps([kernel](ScriptedProcess& process) {
      process.launch(1, {.duration = kernel.duration / 2});
      process.launch(2, kernel);
    });
  };
  const Script program = [&](ScriptedProcess& process) {
    process.in_range("set-up", beside_another({"clear", 1 * millisecond}));
    process.in_range("solve", beside_another({saxpy, 8 * millisecond, 8, 128}));
  };
  const Report report = ScriptedExperiment{program, {.kernels_take_turns = true}}.report();
  const Place& place = finding_of(report, FindingKind::serialization).place;
  BOOST_TEST(place.kernel == "blas::saxpy<float>");
  BOOST_TEST(place.shape == "8 × 128");
  BOOST_TEST(place.stream == "2");
  BOOST_TEST(place.range == "solve");
}

BOOST_AUTO_TEST_CASE(a_kernel_that_takes_much_of_the_time_gets_an_ncu_command) {
  const Report report = ScriptedExperiment{mixed_work}.report();
  BOOST_TEST_REQUIRE(report.kernel_questions.size() == 1U);
  const KernelQuestion& question = report.kernel_questions.front();
  BOOST_TEST(question.place.kernel == "blas::saxpy<float>");
  BOOST_CHECK_CLOSE(question.share, 5 / 7.5, 1);
  BOOST_TEST(question.command ==
             "ncu --clock-control none --set full --kernel-name-base mangled --kernel-name " +
                 std::string(saxpy) + " --launch-count 1 --launch-skip 2 ./app");
}

BOOST_AUTO_TEST_CASE(short_kernels_and_evenly_spread_time_get_no_ncu_command) {
  const Script ten_kernels = in_steps(on_streams(10, [](ScriptedProcess& process, Stream stream) {
    process.launch(stream, {"stage" + std::to_string(stream)});
  }));
  for (const Script& program : {in_steps(launches(10, 15 * microsecond, 1)), ten_kernels}) {
    BOOST_TEST(ScriptedExperiment{program}.report().kernel_questions.empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
