// The rebuilt timeline against the scripted GPU, which shares no code with the simulator.
#include <boost/test/unit_test.hpp>

#include "analysis/replay/simulator.hpp"
#include "analysis/replay/work_habits.hpp"
#include "tests/correction/scripted_pair.hpp"

namespace cuperturb::testing {
namespace {

// The scripted GPU has no latencies, and the replay has a few microseconds for each piece of work.
constexpr Nanoseconds latencies = 40 * microsecond;
const Conditions heavy_profiler{.launch_cost = 60 * microsecond,
                                .host_stretch = 3,
                                .kernels_take_turns = true,
                                .copies_take_turns_with_kernels = true};
const Kernel filling{.name = "fill", .blocks = 8 * scripted_multiprocessors};

void four_streams(ScriptedProcess& process) {
  for (Stream stream = 1; stream <= 4; ++stream) {
    process.launch(stream);
  }
  process.wait_for_all();
}

void check_is_rebuilt(const ScriptedPair& pair, Nanoseconds within = latencies,
                      double error = 0.01) {
  BOOST_TEST_REQUIRE(!pair.twins().difference);
  BOOST_TEST(pair.largest_miss() < within);
  BOOST_TEST(pair.correction().errors.share().value() < error);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(replay)

BOOST_AUTO_TEST_CASE(serialized_streams_overlap_again) {
  check_is_rebuilt({repeated(3, four_streams), heavy_profiler});
}

BOOST_AUTO_TEST_CASE(an_event_holds_back_only_what_follows_it) {
  const Script script = [](ScriptedProcess& process) {
    process.launch(1);
    process.record_event(0, 1);
    process.launch(1, {.duration = 5 * millisecond});
    process.launch(2, {.duration = 500 * microsecond});
    process.make_stream_wait(2, 0);
    process.launch(2);
    process.wait_for_event(0);
    process.wait_for_stream(2);
    process.wait_for_all();
  };
  const ScriptedPair pair(script, heavy_profiler);
  check_is_rebuilt(pair);
  BOOST_TEST(pair.correction().errors.waits == 1U);
  BOOST_TEST(pair.correction().rebuilt.waits.size() == 3U);
}

BOOST_AUTO_TEST_CASE(the_default_stream_waits_for_blocking_streams_only) {
  const Script script = [](ScriptedProcess& process) {
    process.create_stream(3, StreamKind::non_blocking);
    process.launch(1);
    process.launch(3, {.duration = 5 * millisecond});
    process.launch(default_stream);
    process.launch(2);
    process.launch(3, {.duration = 100 * microsecond});
    process.wait_for_all();
  };
  check_is_rebuilt({script, heavy_profiler});
}

BOOST_AUTO_TEST_CASE(kernels_that_fill_the_gpu_take_turns_beside_the_copies) {
  const Script script = [](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= 3; ++stream) {
      process.launch(stream, filling);
    }
    for (Stream stream = 4; stream <= 7; ++stream) {
      process.copy_async(
          stream, {.direction = stream < 6 ? CopyDirection::to_host : CopyDirection::to_device});
    }
    process.wait_for_all();
  };
  check_is_rebuilt({script, heavy_profiler});
}

BOOST_AUTO_TEST_CASE(dependent_launches_keep_their_head_start) {
  const Script script = [](ScriptedProcess& process) {
    process.launch(1);
    process.launch(1, {.head_start = 1 * millisecond});
    process.wait_for_all();
  };
  check_is_rebuilt({script, {.launch_cost = 60 * microsecond}});
  const ScriptedPair lost(script, {.dependent_launches_wait = true});
  BOOST_TEST(!lost.correction().errors.is_within_bound());
}

BOOST_AUTO_TEST_CASE(a_graph_keeps_its_branches) {
  const Script step = [](ScriptedProcess& process) {
    process.launch_graph(1, {{.duration = 1 * millisecond}, {}, {}});
    process.launch(1);
    process.wait_for_all();
  };
  check_is_rebuilt({repeated(2, step), {.launch_cost = 300 * microsecond}});
}

BOOST_AUTO_TEST_CASE(a_full_queue_holds_launches_back) {
  const Script script = [](ScriptedProcess& process) {
    repeated(1500, [](auto& each) { each.launch(1, {.duration = 500 * microsecond}); })(process);
    process.wait_for_all();
  };
  check_is_rebuilt({script, {.launches_block = true}}, 1500 * microsecond + latencies);
}

BOOST_AUTO_TEST_CASE(calls_that_block_without_the_profiler_are_predicted_too) {
  const Script script = [](ScriptedProcess& process) {
    process.launch(1);
    process.launch(2);
    process.copy_async(2, {.pageable = true});
    process.copy_and_wait();
  };
  const ScriptedPair pair(script, {.launches_block = true}, script, {.launches_block = true});
  check_is_rebuilt(pair);
  BOOST_TEST(pair.correction().errors.waits == 4U);
}

BOOST_AUTO_TEST_CASE(threads_that_took_other_turns_keep_their_streams) {
  const auto feeders = [](Nanoseconds second_pace) -> Script {
    return [=](ScriptedProcess& process) {
      process.create_stream(1, StreamKind::non_blocking);
      process.create_stream(2, StreamKind::non_blocking);
      const std::uint32_t other = process.start_thread("app");
      for (const Stream stream : {1, 2}) {
        process.switch_to(stream == 1 ? scripted_pid : other);
        for (int launch = 0; launch < 10; ++launch) {
          process.compute(stream == 1 ? 300 * microsecond : second_pace);
          process.launch(stream);
        }
        process.wait_for_stream(stream);
      }
    };
  };
  const ScriptedPair pair(feeders(1700 * microsecond), {}, feeders(410 * microsecond));
  check_is_rebuilt(pair);
  BOOST_TEST(pair.twins().waits.size() == 2U);
}

BOOST_AUTO_TEST_CASE(work_that_is_ready_first_gets_the_room_first) {
  Simulator gpu;
  const Claim all{.share = 1, .length = 100};
  const std::size_t first = gpu.add({.earliest = 0, .length = 100, .claim = all}, {});
  const std::size_t behind = gpu.add({.earliest = 1, .length = 100, .claim = all}, {&first, 1});
  const std::size_t beside = gpu.add({.earliest = 2, .length = 100, .claim = all}, {});
  BOOST_TEST(gpu.time_of(behind).begin == 200);
  BOOST_TEST(gpu.time_of(beside).begin == 100);
}

BOOST_AUTO_TEST_CASE(a_stream_hands_over_later_once_another_has_started_work) {
  const auto second_start = [](Nanoseconds other_starts) {
    Simulator gpu;
    Task task{.earliest = 0,
              .lag = 10,
              .length = 100,
              .claim = {.share = 0.1, .length = 100},
              .switch_lag = 25};
    const std::size_t first = gpu.add(task, {});
    const std::size_t behind = gpu.add(task, {&first, 1});
    task.earliest = other_starts;
    gpu.add(task, {});
    return gpu.time_of(behind).begin;
  };
  BOOST_TEST(second_start(50) == 135);
  BOOST_TEST(second_start(-50) == 110);
  BOOST_TEST(second_start(500) == 110);
}

BOOST_AUTO_TEST_CASE(a_higher_priority_gets_the_room_first) {
  Simulator gpu;
  const Claim low{.share = 1, .length = 100};
  const Claim high{.share = 1, .length = 100, .priority = -1};
  const std::size_t running = gpu.add({.earliest = 0, .length = 100, .claim = low}, {});
  const std::size_t waiting = gpu.add({.earliest = 1, .length = 100, .claim = low}, {});
  const std::size_t urgent = gpu.add({.earliest = 2, .length = 100, .claim = high}, {});
  BOOST_TEST(gpu.time_of(running).begin == 0);
  BOOST_TEST(gpu.time_of(urgent).begin == 100);
  BOOST_TEST(gpu.time_of(waiting).begin == 200);
}

BOOST_AUTO_TEST_CASE(a_first_launch_waits_unless_the_profile_or_the_setting_says_otherwise) {
  const Script script = [](ScriptedProcess& process) {
    process.launch(1, {.name = "one"});
    process.launch(2, {.name = "another"});
    process.wait_for_all();
  };
  const Conditions lazy{.loads_lazily = true};
  check_is_rebuilt({script, lazy, script, lazy}, 200 * microsecond, 0.05);
  check_is_rebuilt({script, {}});
  ScriptedPair eager(script, heavy_profiler);
  BOOST_TEST(!eager.correction().errors.is_within_bound());
  eager.driver = driver_settings_in({{"env.CUDA_MODULE_LOADING", "EAGER"}});
  check_is_rebuilt(eager);
}

BOOST_AUTO_TEST_CASE(streams_share_queues_unless_the_profile_or_the_setting_says_otherwise) {
  const Script script = [](ScriptedProcess& process) {
    for (Stream stream = 1; stream <= 24; ++stream) {
      process.launch(stream);
      process.launch(stream);
    }
    process.wait_for_all();
  };
  check_is_rebuilt({script, heavy_profiler, script, {.work_queues = 8}});
  check_is_rebuilt({script, {}});
  ScriptedPair many(script, heavy_profiler);
  BOOST_TEST(!many.correction().errors.is_within_bound());
  many.driver = driver_settings_in({{"env.CUDA_DEVICE_MAX_CONNECTIONS", "32"}});
  check_is_rebuilt(many);
}

BOOST_AUTO_TEST_CASE(kernels_that_were_seen_to_share_the_gpu_share_it_again) {
  Timeline profile;
  profile.devices = {{.name = "", .multiprocessors = 1, .warps_per_multiprocessor = 64}};
  const std::uint64_t large = format::launch_shape(1000, 256);
  profile.operations = {{.start = 0, .end = 1000, .amount = large, .stream = 1},
                        {.start = 800, .end = 2000, .amount = large, .stream = 2}};
  const WorkHabits habits(profile);
  const auto work = transformed(profile.operations, [](const Operation& each) { return &each; });
  BOOST_TEST(habits.task_of(Operations(work).first(1)).claim.length == 800);
  BOOST_TEST(habits.task_of(Operations(work).last(1)).claim.length == 1200);
}

BOOST_AUTO_TEST_CASE(the_error_is_what_the_profiler_did_to_the_kernels) {
  for (const double stretch : {0.9, 0.97, 1.03, 1.1}) {
    const ScriptedPair pair(repeated(50, four_streams), {.kernel_stretch = stretch});
    const WaitErrors errors = pair.correction().errors;
    // It would be far more if each step's error carried over to the next.
    BOOST_TEST(std::abs(errors.share().value() - std::abs(stretch - 1)) < 0.003);
    BOOST_TEST((errors.late_by > 0) == (stretch > 1));
    BOOST_TEST(errors.is_within_bound() == (std::abs(stretch - 1) < 0.05));
  }
}

BOOST_AUTO_TEST_CASE(no_work_outlasts_its_wait) {
  const ScriptedPair pair(repeated(5, four_streams), {.kernel_stretch = 1.04});
  const CorrectedClock clock = pair.correction().clock;
  const std::vector<Twin> waits = pair.twins().waits;
  BOOST_TEST_REQUIRE(waits.size() == 5U);
  for (const Twin& twin : waits) {
    const HostCall& wait = *twin.profiled;
    const Operation& last = *pair.profile.work_of((&wait)[-1]).front();
    const Window work = clock.on_stream(last.stream, {last.start, last.end});
    BOOST_TEST(work.length() == last.duration());
    BOOST_TEST(work.end <= clock.on_thread(wait.thread, {wait.begin, wait.end}).end);
  }
}

BOOST_AUTO_TEST_CASE(an_idle_host_does_not_dilute_the_error) {
  const Script step = [](ScriptedProcess& process) {
    process.compute(1 * second);
    four_streams(process);
  };
  const ScriptedPair pair(repeated(3, step), {.kernel_stretch = 1.2});
  BOOST_TEST(pair.correction().errors.share().value() > 0.19);
}

BOOST_AUTO_TEST_CASE(without_a_wait_nothing_is_claimed) {
  const ScriptedPair pair(repeated(5, [](auto& process) { process.launch(1); }), {});
  BOOST_TEST(!pair.correction().errors.share());
  BOOST_TEST(!pair.correction().errors.is_within_bound());
}

BOOST_AUTO_TEST_CASE(a_window_stands_behind_the_backlog_of_earlier_steps) {
  const auto steps = [](int count) -> Script {
    return [=](ScriptedProcess& process) {
      repeated(count, [](auto& each) { each.launch(1); })(process);
      process.wait_for_all();
    };
  };
  const ScriptedPair pair(steps(5), {}, steps(40));
  const Twins twins = pair.twins({.submits_before = 20});
  BOOST_TEST(correct_profile(pair.profile, pair.truth.host(), twins).errors.share().value() < 0.01);
}

BOOST_AUTO_TEST_CASE(the_canarys_pauses_are_cut_out) {
  constexpr Nanoseconds pause = 20 * millisecond;
  const Script probed = [](ScriptedProcess& process) {
    four_streams(process);
    process.call(CallKind::kernel_launch, "cuLaunchKernel", pause).flags = format::call_by_tool;
    four_streams(process);
  };
  ScriptedPair pair(repeated(2, four_streams), {}, probed);
  Timeline& plain = witness_trace(pair.plain).timeline;
  const HostCall& probe = *std::ranges::find(plain.calls, pause, &HostCall::duration);
  plain.canary_pauses = {{probe.begin, probe.end}};
  const Correction correction = pair.correction();
  BOOST_TEST(std::abs(correction.clock.on_host(correction.judged).length() - 4 * millisecond) <
             2 * latencies);
  BOOST_TEST(correction.errors.share().value() < 0.01);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
