// The parts of the workloads that need no CUDA.
#include <boost/test/unit_test.hpp>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/command.hpp"
#include "workloads/common/curve_steps.hpp"
#include "workloads/common/failure.hpp"
#include "workloads/common/figures.hpp"
#include "workloads/common/host_cpu.hpp"
#include "workloads/common/kernel_times.hpp"
#include "workloads/common/options.hpp"
#include "workloads/common/thread_team.hpp"

namespace cuperturb::workloads {
namespace {

using testing::contains;
using Stamps = std::vector<KernelStamp>;
using Words = std::vector<std::string>;

KernelStamp ran(DeviceNs begin_ns, DeviceNs end_ns) {
  return {.begin_ns = begin_ns, .end_ns = end_ns, .finished_blocks = 1, .launched_blocks = 1};
}

std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return std::to_string(static_cast<int>(failure.status())) + " " + failure.what();
  }
  return "none";
}

struct SampleOptions {
  SampleOptions() {
    options.add_number("streams", streams, {1, 8}, "streams");
    options.add_choice("order", order, {"breadth", "depth"}, "order");
    options.add_switch("strict", strict, "strict");
    options.add_repeats(repeats);
    options.add_variant("fix", fix, "fix", 20);
  }

  [[nodiscard]] std::string rejection(const Words& arguments) const {
    return failure_of([&] { static_cast<void>(options.parse(arguments)); });
  }

  int streams = 4;
  std::string order = "breadth";
  bool strict = false;
  int repeats = 5;
  bool fix = false;
  Options options{"sample", "A summary."};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(command_line, SampleOptions)

BOOST_AUTO_TEST_CASE(defaults_stay_without_arguments) {
  BOOST_TEST((options.parse({}) == Options::Request::run));
  BOOST_TEST(streams == 4);
  BOOST_TEST(order == "breadth");
  BOOST_TEST(!strict);
}

BOOST_AUTO_TEST_CASE(arguments_reach_their_targets) {
  BOOST_TEST(rejection({"--streams", "8", "--order=depth", "--strict"}) == "none");
  BOOST_TEST(streams == 8);
  BOOST_TEST(order == "depth");
  BOOST_TEST(strict);
}

BOOST_AUTO_TEST_CASE(the_fix_changes_only_the_default_of_repeats) {
  for (const auto& [arguments, expected] :
       {std::pair{Words{}, 5}, {{"--fix"}, 20}, {{"--repeats=5", "--fix"}, 5}}) {
    BOOST_TEST(rejection(arguments) == "none");
    BOOST_TEST(repeats == expected);
  }
}

BOOST_AUTO_TEST_CASE(a_rejection_says_what_is_allowed) {
  BOOST_TEST(rejection({"--streams=0"}) == "2 --streams must be 1 to 8, not 0 (see --help)");
  BOOST_TEST(rejection({"--streams=9"}) == "2 --streams must be 1 to 8, not 9 (see --help)");
  BOOST_TEST(rejection({"--order=wide"}) ==
             "2 --order must be breadth or depth, not 'wide' (see --help)");
  BOOST_TEST(rejection({"depth"}) == "2 unexpected argument 'depth' (see --help)");
}

BOOST_AUTO_TEST_CASE(malformed_arguments_are_bad_usage) {
  for (const char* word : {"--streams", "--streams=1.5", "--streams=99999999999", "--stream=2"}) {
    BOOST_TEST(rejection({word}).starts_with("2 "), word);
  }
}

BOOST_AUTO_TEST_CASE(help_shows_defaults_and_limits) {
  BOOST_TEST((options.parse({"-h"}) == Options::Request::help));
  BOOST_TEST(contains(options.help(), "--streams N (=4)"));
  BOOST_TEST(contains(options.help(), "1 to 8"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(device_truth)

BOOST_AUTO_TEST_CASE(kernels_side_by_side_count_fully) {
  BOOST_TEST(kernels_at_once(Stamps(4, ran(100, 300)), 1).value() == 4.0);
}

BOOST_AUTO_TEST_CASE(idle_time_does_not_count) {
  BOOST_TEST(kernels_at_once(Stamps{ran(0, 100), ran(100, 200), ran(900, 950)}, 1).value() == 1.0);
}

BOOST_AUTO_TEST_CASE(nested_and_partial_overlaps_count_once_in_any_order) {
  const Stamps stamps{ran(300, 500), ran(100, 200), ran(0, 400), ran(250, 300)};
  BOOST_TEST(summed_ns(stamps) == 750U);
  BOOST_TEST(busy_ns(stamps) == 500U);
  BOOST_TEST(kernels_at_once(stamps, 1).value() == 1.5);
}

BOOST_AUTO_TEST_CASE(nanoseconds_since_1970_lose_no_precision) {
  constexpr DeviceNs now = 1'800'000'000'000'000'001;
  const Stamps stamps{ran(now, now + 30), ran(now + 10, now + 40)};
  BOOST_TEST(kernels_at_once(stamps, 1).value() == 1.5);
}

BOOST_AUTO_TEST_CASE(there_is_no_answer_where_the_clock_cannot_tell) {
  const Stamps stamps(2, ran(0, 10'000));
  BOOST_TEST(kernels_at_once(stamps, 1000).has_value());
  BOOST_TEST(!kernels_at_once(stamps, 1001).has_value());
  BOOST_TEST(!kernels_at_once({}, 1).has_value());
}

BOOST_AUTO_TEST_CASE(a_kernel_that_did_not_do_its_work_is_a_wrong_result) {
  const auto verdict_on = [](const KernelStamp& stamp) {
    const Stamps stamps{ran(0, 100), stamp};
    return failure_of([&] {
      check_stamps(stamps);
      check_durations(stamps, 100);
    });
  };
  BOOST_TEST(verdict_on(ran(50, 150)) == "none");
  BOOST_TEST(verdict_on({}) == "1 wrong result: kernel 1 left no valid times");
  BOOST_TEST(verdict_on({0, 100, 3, 4}) == "1 wrong result: kernel 1 finished 3 of 4 blocks");
  BOOST_TEST(verdict_on(ran(50, 149)) == "1 wrong result: kernel 1 ran for 99 of 100 ns");
}

BOOST_AUTO_TEST_CASE(each_phase_is_given_its_own_kernels) {
  constexpr DeviceNs ms = 1'000'000;
  const KernelStamp warm_up = ran(0, 9 * ms);
  const int streams[2] = {};
  const KernelTimes times{{warm_up, ran(10 * ms, 12 * ms), ran(10 * ms, 12 * ms),
                           ran(20 * ms, 22 * ms), ran(21 * ms, 23 * ms)},
                          32,
                          {{nullptr, true},
                           {&streams[0], true},
                           {&streams[1], false},
                           {&streams[0], true},
                           {&streams[1], true}}};
  Figures figures;
  figures.add_phases({{"copies", {9, 1, 2}, {0.3, 0.2, 0.1}, 1, 0}, {"both", {2, 3}, {1, 1}, 1, 4}},
                     times);
  BOOST_TEST(figures.text() ==
             "copies.span: 2.000 ms\n"
             "copies.submit: 0.200 ms\n"
             "copies.repeats: 3 bursts\n"
             "copies.kernels: 0 kernels\n"
             "copies.streams: 0 streams\n"
             "copies.launches: 0 launches\n"
             "copies.early_returns: 0 launches\n"
             "both.span: 2.500 ms\n"
             "both.submit: 1.000 ms\n"
             "both.kernel_time: 4.000 ms\n"
             "both.busy_time: 2.500 ms\n"
             "both.kernels_at_once: 1.600 kernels\n"
             "both.repeats: 2 bursts\n"
             "both.kernels: 2 kernels\n"
             "both.streams: 2 streams\n"
             "both.launches: 4 launches\n"
             "both.early_returns: 3 launches\n"
             "device_clock_step: 32 ns\n");
}

BOOST_AUTO_TEST_CASE(a_graph_is_one_launch_of_many_kernels) {
  const KernelTimes times{
      Stamps(9, ran(0, 1000)), 32, {{nullptr, true}, {nullptr, false}, {nullptr, true}}, 3};
  Figures figures;
  figures.add_phases({{"burst", {1, 1}, {1, 1}, 3, 6}}, times);
  for (const char* line : {"kernels: 3 ", "launches: 2 ", "early_returns: 1 "}) {
    BOOST_TEST(contains(figures.text(), line), figures.text());
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(curves)

BOOST_AUTO_TEST_CASE(a_step_is_a_rise_that_lasts) {
  using Indices = std::vector<std::size_t>;
  const auto steps_of = [](const std::vector<double>& times) { return find_steps(times); };
  BOOST_TEST(steps_of({100, 100, 110, 110, 110, 130, 131}) == (Indices{2, 5}));
  BOOST_TEST(steps_of({100, 101, 102, 103, 104}).empty());
  BOOST_TEST(steps_of({100, 100, 150, 100, 100}).empty());
  BOOST_TEST(steps_of({100, 100, 50, 100, 100}).empty());
  BOOST_TEST(steps_of({}).empty());
}

BOOST_AUTO_TEST_CASE(bandwidth_comes_from_the_median_kernel) {
  const KernelTimes times{{ran(0, 2000), ran(0, 9000), ran(0, 1000)}, 32, {}};
  Figures figures;
  figures.add_transfer("copy", 5000, median_kernel_ns({"copy", {}, {}, 0, 3}, times));
  BOOST_TEST(figures.text() == "copy.time: 2.000 us\ncopy.bandwidth: 2.500 GB/s\n");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host_threads)

BOOST_AUTO_TEST_CASE(every_member_runs_every_task_once) {
  ThreadTeam team(3);
  std::vector<int> runs(3);
  for (int task = 0; task < 100; ++task) {
    team.run([&](int member) { ++runs[member]; });
  }
  BOOST_TEST(runs == std::vector<int>(3, 100));
}

BOOST_AUTO_TEST_CASE(a_members_failure_reaches_the_caller_once) {
  ThreadTeam team(2);
  BOOST_TEST(failure_of([&] { team.run([](int) { throw Failure("broken"); }); }) == "1 broken");
  BOOST_TEST(failure_of([&] { team.run([](int) {}); }) == "none");
}

BOOST_AUTO_TEST_CASE(pinned_members_take_turns_and_leave_the_caller_its_cpus) {
  constexpr std::chrono::milliseconds work{20};
  const std::size_t own_cpus = count_allowed_cpus();
  ThreadTeam team(4);
  std::vector<std::size_t> cpus(4);
  team.run([&](int member) {
    pin_to_one_cpu();
    cpus[member] = count_allowed_cpus();
  });
  const auto begin = std::chrono::steady_clock::now();
  team.run([&](int) { work_on_host(work); });
  BOOST_TEST((std::chrono::steady_clock::now() - begin > 3 * work));
  BOOST_TEST(cpus == std::vector<std::size_t>(4, 1));
  BOOST_TEST(count_allowed_cpus() == own_cpus);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::workloads
