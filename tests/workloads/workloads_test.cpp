// All of the workloads that can be tested without a GPU.
#include <boost/test/unit_test.hpp>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/command.hpp"
#include "workloads/common/failure.hpp"
#include "workloads/common/figures.hpp"
#include "workloads/common/kernel_times.hpp"
#include "workloads/common/options.hpp"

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
  }

  [[nodiscard]] std::string rejection(const Words& arguments) const {
    return failure_of([&] { static_cast<void>(options.parse(arguments)); });
  }

  int streams = 4;
  std::string order = "breadth";
  bool strict = false;
  Options options{"sample", "A summary."};
};

// The GPU is hidden, so that the outcome is the same on a machine that has one.
testing::CommandResult run_without_gpu(const std::string& workload, Words arguments) {
  arguments.insert(arguments.begin(), WORKLOAD_FOLDER "/" + workload);
  return testing::run_command(arguments, {{"CUDA_VISIBLE_DEVICES", ""}});
}

bool is_one_line(const std::string& text) {
  return !text.empty() && text.find('\n') == text.size() - 1;
}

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
  const KernelTimes times{{warm_up, ran(10 * ms, 12 * ms), ran(10 * ms, 12 * ms),
                           ran(20 * ms, 22 * ms), ran(21 * ms, 23 * ms)},
                          32};
  Figures figures;
  figures.add_phases({{"copies", {9, 1, 2}, {0.3, 0.2, 0.1}, 1, 0}, {"both", {2, 3}, {1, 1}, 1, 4}},
                     times);
  BOOST_TEST(figures.text() ==
             "copies.span: 2.000 ms\n"
             "copies.submit: 0.200 ms\n"
             "both.span: 2.500 ms\n"
             "both.submit: 1.000 ms\n"
             "both.kernel_time: 4.000 ms\n"
             "both.busy_time: 2.500 ms\n"
             "both.kernels_at_once: 1.600 kernels\n"
             "device_clock_step: 32 ns\n");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(programs)

BOOST_AUTO_TEST_CASE(help_needs_no_gpu) {
  for (const std::string workload : {WORKLOAD_NAMES}) {
    const auto result = run_without_gpu(workload, {"--help"});
    BOOST_TEST(result.status == 0, workload);
    BOOST_TEST(result.out.starts_with("Usage: " + workload), result.out);
    BOOST_TEST(contains(result.out, "--repeats"), result.out);
    BOOST_TEST(result.err.empty(), result.err);
  }
}

BOOST_AUTO_TEST_CASE(bad_usage_is_reported_before_the_missing_gpu) {
  for (const std::string workload : {WORKLOAD_NAMES}) {
    const auto result = run_without_gpu(workload, {"--repeats", "0"});
    BOOST_TEST(result.status == 2, workload);
    BOOST_TEST(result.err == workload + ": --repeats must be 1 to 1000, not 0 (see --help)\n");
    BOOST_TEST(result.out.empty(), result.out);
  }
}

BOOST_AUTO_TEST_CASE(a_missing_gpu_gets_one_message_and_status_77) {
  for (const std::string workload : {WORKLOAD_NAMES}) {
    const auto result = run_without_gpu(workload, {});
    BOOST_TEST(result.status == 77, workload);
    BOOST_TEST(result.err.starts_with(workload + ": no usable GPU"), result.err);
    BOOST_TEST(is_one_line(result.err), result.err);
    BOOST_TEST(result.out.empty(), result.out);
  }
}

BOOST_AUTO_TEST_CASE(neither_the_toolkit_nor_boost_nor_fmt_is_needed_to_start) {
  for (const std::string workload : {WORKLOAD_NAMES}) {
    const std::string libraries = testing::run_command({"ldd", WORKLOAD_FOLDER "/" + workload}).out;
    BOOST_TEST(contains(libraries, "libc.so"), libraries);
    for (const char* library : {"libcuda", "libboost", "libfmt"}) {
      BOOST_TEST(!contains(libraries, library), libraries);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::workloads
