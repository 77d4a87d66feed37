// Each cause is named with its place and cost, and is gone with its fix.
#include <boost/test/unit_test.hpp>

#include "analysis/report/report.hpp"
#include "analysis/study/experiment.hpp"
#include "analysis/study/traces/traces.hpp"
#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/programs.hpp"
#include "tests/analysis/script/tampering.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(causes)

constexpr double steps = 5;

Cause sole(const std::vector<Cause>& causes, const std::string& name, double cost_ms) {
  BOOST_TEST_REQUIRE(names_of(causes) == name);
  BOOST_CHECK_CLOSE(causes.front().cost_ns / millisecond, cost_ms, 5);
  return causes.front();
}

Script side_by_side(const Kernel& kernel = roomy()) {
  return on_streams(4, [kernel](auto& process, Stream stream) { process.launch(stream, kernel); });
}

Script with_copies(bool pageable) {
  return on_streams(4, [pageable](ScriptedProcess& process, Stream stream) {
    process.launch(stream, roomy());
    process.copy_async(stream, {.duration = 10 * microsecond, .pageable = pageable});
  });
}

Script with_frees(Nanoseconds each = 2 * millisecond) {
  return on_streams(4, [each](ScriptedProcess& process, Stream stream) {
    process.launch(stream, roomy(each));
    process.free_memory();
  });
}

/// Three kernels on streams of `kind`, each followed by `between`.
Script interleaved_with(const Script& between, StreamKind kind) {
  const Script step = on_streams(3, [between](ScriptedProcess& process, Stream stream) {
    process.launch(stream, roomy());
    between(process);
  });
  return [=](ScriptedProcess& process) {
    on_streams(3, [kind](auto& same, Stream stream) { same.create_stream(stream, kind); })(process);
    in_steps(step)(process);
  };
}

Script paced(Nanoseconds gap) {
  return in_steps([gap](ScriptedProcess& process) {
    for (int launch = 0; launch < 100; ++launch) {
      process.compute(gap);
      process.launch(1, roomy(20 * microsecond));
    }
  });
}

/// Four threads that each get a quarter of the time that they ask for, if they share one CPU.
Script feeding_threads(Nanoseconds kernel_length) {
  return [kernel_length](ScriptedProcess& process) {
    std::vector<std::uint32_t> threads{scripted_pid};
    while (threads.size() < 4) {
      threads.push_back(process.start_thread("app"));
    }
    for (int launch = 0; launch < 200; ++launch) {
      process.switch_to(threads[launch % 4]);
      process.compute(100 * microsecond);
      process.wait_for_cpu(process.conditions().pinned_to == "0" ? 300 * microsecond : 0);
      process.launch(1 + launch % 4, roomy(kernel_length));
    }
    process.wait_for_all();
  };
}

Conditions allowed(const std::string& cpus) {
  return {.cpus_near_gpu = "0-7", .pinned_to = cpus};
}

BOOST_AUTO_TEST_CASE(a_pageable_copy) {
  const Cause cause = sole(causes_of(in_steps(with_copies(true))), "pageable-copy", steps * 6);
  BOOST_TEST(cause.place.call == "cuMemcpyAsync");
  BOOST_CHECK_CLOSE(cause.cost_share, 0.75, 3);
  BOOST_TEST(cause.workload == "app");
  BOOST_TEST(names_of(causes_of(in_steps(with_copies(false)))) == "");
}

BOOST_AUTO_TEST_CASE(a_kernel_on_the_default_stream) {
  const Script mark = [](ScriptedProcess& process) {
    process.launch(default_stream, {"mark", 5 * microsecond});
  };
  const Cause cause =
      sole(causes_of(interleaved_with(mark, StreamKind::blocking)), "default-stream", steps * 4);
  BOOST_TEST(cause.place.kernel == "mark");
  BOOST_TEST(cause.place.stream == "default");
  BOOST_TEST(names_of(causes_of(interleaved_with(mark, StreamKind::non_blocking))) == "");
}

BOOST_AUTO_TEST_CASE(an_event_on_the_default_stream) {
  const Script mark = [](ScriptedProcess& process) { process.record_event(1, default_stream); };
  const Cause cause =
      sole(causes_of(interleaved_with(mark, StreamKind::blocking)), "default-stream", steps * 4);
  BOOST_TEST(cause.place.call == "cuEventRecord");
  BOOST_TEST(cause.place.stream == "default");
  BOOST_TEST(names_of(causes_of(interleaved_with(mark, StreamKind::non_blocking))) == "");
}

BOOST_AUTO_TEST_CASE(a_free_between_launches) {
  const Cause cause = sole(causes_of(in_steps(with_frees())), "implicit-sync", steps * 6);
  BOOST_TEST(cause.place.call == "cuMemFree");
  const Script frees_afterwards = [](ScriptedProcess& process) {
    side_by_side()(process);
    process.free_memory();
  };
  BOOST_TEST(names_of(causes_of(in_steps(frees_afterwards))) == "");
}

BOOST_AUTO_TEST_CASE(first_launches_are_only_likely_without_a_record_of_loading) {
  const Script program = in_steps(on_streams(4, [](ScriptedProcess& process, Stream stream) {
    process.launch(stream, roomy(2 * millisecond, "stage" + std::to_string(stream)));
  }));
  const Conditions lazy{.loads_lazily = true};
  const Cause cause = sole(causes_of(program, lazy), "lazy-loading", 6);
  BOOST_TEST(cause.place.kernel.starts_with("stage"));
  BOOST_TEST(cause.place.kernel != "stage1");
  BOOST_TEST(!contains(cause.summary, "Likely"));
  BOOST_TEST(names_of(causes_of(program)) == "");

  const auto lose_loads = [](const Arm&, Run& run) { run.traces.back().timeline.overheads = {}; };
  const Report report = ScriptedExperiment{program, lazy, lose_loads, {}, lazy, 2}.report();
  BOOST_TEST(sole(report.causes, "lazy-loading", 6).summary.starts_with("Likely."));
}

BOOST_AUTO_TEST_CASE(kernels_that_fill_the_gpu) {
  const Cause cause = sole(causes_of(in_steps(side_by_side(filling()))), "gpu-full", steps * 6);
  BOOST_TEST(cause.place.kernel == "fill");
  BOOST_TEST(cause.place.shape == "4096 × 256");
  BOOST_TEST(names_of(causes_of(in_steps(side_by_side()))) == "");
}

BOOST_AUTO_TEST_CASE(a_lone_kernel_with_few_blocks) {
  const auto with_blocks = [](std::uint32_t blocks) {
    return causes_of(in_steps([blocks](ScriptedProcess& process) {
      process.launch(1, filling());
      process.launch(1, {"_Z6reduceIfEvPT_", 4 * millisecond, blocks});
    }));
  };
  const Cause cause = sole(with_blocks(33), "gpu-underfilled", steps * 3);
  BOOST_TEST(cause.place.kernel == "reduce<float>");
  BOOST_TEST(cause.place.shape == "33 × 256");
  BOOST_TEST(names_of(with_blocks(scripted_multiprocessors)) == "");
  BOOST_TEST(names_of(causes_of(concurrent_kernels())) == "");
}

BOOST_AUTO_TEST_CASE(a_brief_copy_does_not_hide_a_kernel_with_few_blocks) {
  const Script program = in_steps([](ScriptedProcess& process) {
    process.launch(1, {"reduce", 4 * millisecond, 33});
    process.copy_async(2, {.duration = 10 * microsecond});
  });
  BOOST_TEST(sole(causes_of(program), "gpu-underfilled", steps * 3).place.kernel == "reduce");
}

BOOST_AUTO_TEST_CASE(more_streams_than_queues) {
  const Kernel kernel{"spin", 1 * millisecond};
  const Script stream_by_stream = in_steps(on_streams(32, [&](auto& process, Stream stream) {
    process.launch(stream, kernel);
    process.launch(stream, kernel);
  }));
  // Four waves take 5 ms; one takes 2 ms, and 0.3 ms to launch.
  const Cause cause =
      sole(causes_of(stream_by_stream, {.work_queues = 8}), "queue-limit", steps * 2.7);
  BOOST_TEST(std::stoi(cause.place.stream) > 24);
  BOOST_TEST(!contains(names_of(causes_of(stream_by_stream, {.work_queues = 32})), "queue-limit"));
  BOOST_TEST(names_of(causes_of(in_steps(launches(64, 2 * millisecond, 32)), {.work_queues = 8})) ==
             "");
}

BOOST_AUTO_TEST_CASE(launches_that_block) {
  const Cause cause =
      sole(causes_of(concurrent_kernels(), {.launches_block = true}), "launch-blocking", steps * 6);
  BOOST_TEST(cause.place.call == "cuLaunchKernel");
  BOOST_TEST(cause.place.kernel == "spin");
}

BOOST_AUTO_TEST_CASE(a_slow_host) {
  // A launch every 100 µs, of a kernel that takes 20.
  const Cause cause = sole(causes_of(paced(96 * microsecond)), "host-bound", steps * 8);
  BOOST_TEST(cause.place.kernel == "work");
  BOOST_TEST(names_of(causes_of(paced(10 * microsecond))) == "");
}

BOOST_AUTO_TEST_CASE(busy_threads_on_one_cpu) {
  const Script program = feeding_threads(110 * microsecond);
  const Cause cause = sole(causes_of(program, allowed("0")), "narrow-affinity", 50 * 0.29);
  BOOST_TEST(contains(cause.summary, "4 busy threads share CPU 0"), cause.summary);
  BOOST_TEST(names_of(causes_of(program, allowed("0-3"))) == "");
}

BOOST_AUTO_TEST_CASE(threads_on_one_cpu_that_still_keep_the_gpu_busy_are_no_cause) {
  BOOST_TEST(names_of(causes_of(feeding_threads(1 * millisecond), allowed("0"))) == "");
}

BOOST_AUTO_TEST_CASE(a_cpu_far_from_the_gpu_is_a_likely_cause_only_if_the_host_is_slow) {
  const std::vector<Cause> far = causes_of(paced(96 * microsecond), allowed("8-15"));
  BOOST_TEST_REQUIRE(names_of(far) == "host-bound narrow-affinity");
  BOOST_TEST(far[1].summary.starts_with("Likely."));
  BOOST_TEST(contains(far[1].summary, "has CPUs 8-15, and the GPU is next to CPUs 0-7"));
  BOOST_TEST(names_of(causes_of(paced(96 * microsecond), allowed("7-15"))) == "host-bound");
  BOOST_TEST(names_of(causes_of(paced(10 * microsecond), allowed("8-15"))) == "");
}

BOOST_AUTO_TEST_CASE(the_costliest_comes_first_and_each_has_its_range) {
  const auto with_frees_after = [](Nanoseconds kernel_length) {
    return causes_of([kernel_length](ScriptedProcess& process) {
      process.in_range("download", in_steps(with_copies(true)));
      process.in_range("clean up", in_steps(with_frees(kernel_length)));
    });
  };
  BOOST_TEST(names_of(with_frees_after(1 * millisecond)) == "pageable-copy implicit-sync");
  const std::vector<Cause> causes = with_frees_after(4 * millisecond);
  BOOST_TEST_REQUIRE(names_of(causes) == "implicit-sync pageable-copy");
  BOOST_TEST(causes[0].place.range == "clean up");
  BOOST_TEST(causes[1].place.range == "download");
  BOOST_CHECK_CLOSE(causes[0].cost_share, 0.5, 3);
  BOOST_CHECK_CLOSE(causes[1].cost_share, 0.25, 3);
}

BOOST_AUTO_TEST_CASE(the_place_is_where_a_cause_costs_most_and_not_where_it_first_shows) {
  const Script warms_up = [](ScriptedProcess& process) {
    process.in_range("warm-up", in_steps(with_frees(), 3));
    process.in_range("train", in_steps(with_frees(), 10));
  };
  // The first step is warm-up, here and below.
  BOOST_TEST(sole(causes_of(warms_up), "implicit-sync", 12 * 6).place.range == "train");

  for (const int longest : {0, 1, 2, 3}) {
    const Script phases = [longest](ScriptedProcess& process) {
      for (int phase = 0; phase < 4; ++phase) {
        const Script step = [phase](ScriptedProcess& same) {
          same.copy_async(1, {.duration = 1 * microsecond, .bytes = 4U << phase});
          with_frees()(same);
        };
        process.in_range(std::to_string(phase), in_steps(step, phase == longest ? 5 : 3));
      }
    };
    BOOST_TEST(sole(causes_of(phases), "implicit-sync", 13 * 6).place.range ==
               std::to_string(longest));
  }
}

BOOST_AUTO_TEST_CASE(one_trace_cannot_say_whose_cause_it_is_and_names_the_command_that_can) {
  const Run run = run_script(concurrent_kernels(), traced({.launches_block = true}));
  const Report report = report_of({.causes = causes_in(measure_run(run, scripted_command).gpu),
                                   .settling_command = run_command_text({"./app", "a b"}, "")});
  const Cause cause = sole(report.causes, "launch-blocking", steps * 6);
  BOOST_TEST(contains(cause.advice, "the program's doing or the profiler's"));
  BOOST_TEST(cause.advice.ends_with("cuperturb run -- ./app 'a b'"), cause.advice);
}

BOOST_AUTO_TEST_CASE(without_a_reference_no_cause_is_guessed_and_a_warning_says_so) {
  const Report report = ScriptedExperiment{in_steps(with_frees()), {}, lose_reference}.report();
  BOOST_TEST(names_of(report.causes) == "");
  BOOST_TEST(!report.warnings.empty());
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
