// Programs that resemble a cause and do not have it.
#include <boost/test/unit_test.hpp>

#include "analysis/report/report.hpp"
#include "analysis/study/experiment.hpp"
#include "tests/analysis/script/cause_checks.hpp"
#include "tests/analysis/script/programs.hpp"

namespace cuperturb::testing {
BOOST_AUTO_TEST_SUITE(cause_look_alikes)

const Copy pageable_upload{.direction = CopyDirection::to_device, .pageable = true};

std::string named_in(const Script& program, const Conditions& conditions = {}) {
  return names_of(causes_of(program, conditions));
}

BOOST_AUTO_TEST_CASE(pageable_copies_at_start_up) {
  BOOST_TEST(named_in([](ScriptedProcess& process) {
               on_streams(4, [](auto& same, Stream stream) {
                 same.copy_async(stream, pageable_upload);
                 same.launch(stream, roomy(500 * microsecond));
               })(process);
               process.wait_for_all();
               in_steps(launches(4, 10 * millisecond, 4), 10)(process);
             }) == "");
}

BOOST_AUTO_TEST_CASE(pageable_copies_that_hold_nothing_up) {
  BOOST_TEST(named_in(in_steps([](ScriptedProcess& process) {
               process.copy_async(1, pageable_upload);
               process.launch(1, roomy(500 * microsecond));
               process.copy_async(1, {.pageable = true});
             })) == "");
}

BOOST_AUTO_TEST_CASE(a_full_launch_queue) {
  BOOST_TEST(named_in(in_steps(launches(1500, 50 * microsecond, 1), 1)) == "");
}

BOOST_AUTO_TEST_CASE(a_host_that_a_full_queue_keeps_from_the_next_stream_is_not_slow) {
  BOOST_TEST(named_in(in_steps(on_streams(2,
                                          [](ScriptedProcess& process, Stream stream) {
                                            for (int launch = 0; launch < 1500; ++launch) {
                                              process.launch(stream, roomy(200 * microsecond));
                                            }
                                          }),
                               1)) == "");
}

BOOST_AUTO_TEST_CASE(a_host_that_would_only_wait_longer_is_not_slow) {
  const auto ending_in = [](const std::function<void(ScriptedProcess&, Stream)>& blocking_call) {
    return named_in(in_steps(on_streams(4, [&](ScriptedProcess& process, Stream stream) {
      process.launch(stream, roomy());
      process.compute(1 * millisecond);
      process.launch(stream, roomy(20 * microsecond));
      blocking_call(process, stream);
    })));
  };
  BOOST_TEST(ending_in([](auto& process, Stream) { process.free_memory(); }) == "implicit-sync");
  BOOST_TEST(ending_in([](ScriptedProcess& process, Stream stream) {
               process.copy_async(stream, {.duration = 10 * microsecond, .pageable = true});
             }) == "pageable-copy");
}

BOOST_AUTO_TEST_CASE(streams_that_wait_for_each_others_events) {
  for (const Kernel& kernel : {roomy(), filling()}) {
    const Script chain = on_streams(4, [&kernel](ScriptedProcess& process, Stream stream) {
      if (stream > 1) {
        process.make_stream_wait(stream, 1);
      }
      process.launch(stream, kernel);
      process.record_event(1, stream);
    });
    BOOST_TEST(named_in(in_steps(chain)) == "");
  }
}

BOOST_AUTO_TEST_CASE(streams_that_one_event_releases_together_are_no_wave) {
  BOOST_TEST(named_in(in_steps([](ScriptedProcess& process) {
               process.launch(default_stream, roomy());
               process.record_event(1, default_stream);
               on_streams(4, [](ScriptedProcess& same, Stream stream) {
                 same.make_stream_wait(stream, 1);
                 same.launch(stream, roomy());
               })(process);
             })) == "");
}

BOOST_AUTO_TEST_CASE(events_on_the_default_stream_that_time_a_whole_step) {
  BOOST_TEST(named_in(in_steps([](ScriptedProcess& process) {
               process.record_event(1, default_stream);
               launches(4, 2 * millisecond, 4)(process);
               process.record_event(2, default_stream);
             })) == "");
}

BOOST_AUTO_TEST_CASE(one_stream_has_no_overlap_to_lose) {
  const Script program = in_steps([](ScriptedProcess& process) {
    for (const char* name : {"first", "second", "third", "fourth"}) {
      process.launch(default_stream, {name, 2 * millisecond, 4096});
      process.free_memory();
    }
  });
  BOOST_TEST(named_in(program, {.loads_lazily = true}) == "");
  BOOST_TEST(named_in(program, {.launches_block = true}) == "");
}

BOOST_AUTO_TEST_CASE(kernels_that_queue_for_copies) {
  BOOST_TEST(named_in(in_steps(on_streams(4, [](ScriptedProcess& process, Stream stream) {
               process.copy_async(stream, {.direction = CopyDirection::to_device});
               process.launch(stream, filling(250 * microsecond));
               process.copy_async(stream);
             }))) == "");
}

BOOST_AUTO_TEST_CASE(graphs_and_dependent_launches) {
  BOOST_TEST(named_in(in_steps([](ScriptedProcess& process) {
               for (int launch = 0; launch < 6; ++launch) {
                 process.launch_graph(1, std::vector<Kernel>(4));
               }
             })) == "");
  BOOST_TEST(named_in(in_steps([](ScriptedProcess& process) {
               for (int launch = 0; launch < 6; ++launch) {
                 process.launch(1, {.head_start = 1 * millisecond});
               }
             })) == "");
}

BOOST_AUTO_TEST_CASE(a_host_that_falls_behind_only_under_the_recorder) {
  const Script program = in_steps(launches(200, 20 * microsecond, 1), 3);
  const Run slowed = run_script(program, traced({.launch_cost = 50 * microsecond}));
  BOOST_TEST(names_of(report_of({.causes = causes_in(measure_run(slowed, scripted_command).gpu)})
                          .causes) == "host-bound");
  const auto slow_reference = [&slowed](const Arm& arm, Run& run) {
    if (arm.role == Role::reference) {
      run = slowed;
    }
  };
  BOOST_TEST(names_of(ScriptedExperiment{program, {}, slow_reference}.report().causes) == "");
}

BOOST_AUTO_TEST_CASE(what_only_the_profiled_arm_has) {
  const ScriptedExperiment experiment{concurrent_kernels(), traced({.launches_block = true})};
  BOOST_TEST(names_of(experiment.report().causes) == "");
}

BOOST_AUTO_TEST_CASE(what_only_reference_runs_have) {
  const auto block_reference = [](const Arm& arm, Run& run) {
    if (arm.role == Role::reference) {
      run = run_script(concurrent_kernels(), traced({.launches_block = true}));
    }
  };
  const ScriptedExperiment experiment{concurrent_kernels(), {}, block_reference};
  BOOST_TEST(names_of(experiment.report().causes) == "");
}

BOOST_AUTO_TEST_CASE(one_launch_that_loses_its_cpu) {
  BOOST_TEST(named_in([](ScriptedProcess& process) {
               in_steps(launches(3, 2 * millisecond, 3))(process);
               process.launch(1);
               process.lengthen_last_call(2100 * microsecond);
               process.launch(2, roomy());
               process.launch(3, roomy());
               process.wait_for_all();
             }).find("launch-blocking") == std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cuperturb::testing
