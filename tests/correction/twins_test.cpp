// Finding a profile's submits in another run, and moving what has no twin.
#include <boost/test/unit_test.hpp>
#include <random>

#include "analysis/measure/correction/common_runs.hpp"
#include "tests/correction/scripted_pair.hpp"

namespace cuperturb::testing {
namespace {

void launch_named(ScriptedProcess& process, const char* name, Stream stream = 1) {
  process.compute(50 * microsecond);
  process.launch(stream, {.name = name, .duration = 20 * microsecond});
}

void training_step(ScriptedProcess& process) {
  for (const char* name : {"forward", "loss", "backward", "update"}) {
    launch_named(process, name);
  }
  process.wait_for_all();
}

Script tuned_training(int trials) {
  return [=](ScriptedProcess& process) {
    launch_named(process, "prepare");
    repeated(trials, [](auto& each) { launch_named(each, "trial"); })(process);
    process.wait_for_all();
    repeated(20, training_step)(process);
  };
}

std::vector<const HostCall*> submits_of(const Trace& trace) {
  std::vector<const HostCall*> submits;
  for (const HostCall& call : trace.host().calls) {
    if (is_made_submit(call)) {
      submits.push_back(&call);
    }
  }
  return submits;
}

Difference difference_between(const Script& profiled, const Script& plain) {
  return ScriptedPair(repeated(20, profiled), {}, repeated(20, plain)).twins().difference.value();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(twins)

BOOST_AUTO_TEST_CASE(common_runs_agree_and_find_nearly_all) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<std::uint64_t> own(400);
    std::ranges::generate(own, [&random] { return 2 * (random() % 20); });
    std::vector<std::uint64_t> other = own;
    other.erase(other.begin() + static_cast<int>(50 + random() % 300));
    other.insert(other.begin() + static_cast<int>(50 + random() % 300), 3, 100);
    CommonRun end;
    for (const CommonRun& run : common_runs(own, other, [](auto runs) { return runs[0]; })) {
      BOOST_TEST_REQUIRE((run.own >= end.own && run.other >= end.other));
      BOOST_TEST(std::ranges::equal(std::span(own).subspan(run.own, run.length),
                                    std::span(other).subspan(run.other, run.length)));
      end = {run.own + run.length, run.other + run.length, end.length + run.length};
    }
    BOOST_TEST(end.length >= 395U);
  }
}

BOOST_AUTO_TEST_CASE(a_window_meets_the_same_steps_if_they_are_known) {
  const ScriptedPair pair(repeated(3, training_step), {}, repeated(20, training_step));
  const Twins found = pair.twins({.submits_before = 28});
  BOOST_TEST(!found.difference);
  BOOST_TEST(found.submits.size() == 12U);
  BOOST_TEST(found.waits.size() == 3U);
  BOOST_TEST(found.submits.at(0).plain == submits_of(pair.truth)[28]);
}

BOOST_AUTO_TEST_CASE(else_it_meets_typical_steps) {
  const Script uneven = [](ScriptedProcess& process) {
    for (int step = 0; step < 30; ++step) {
      process.compute(step < 6 || step > 25 ? 10 * millisecond : 0);
      training_step(process);
    }
  };
  const ScriptedPair pair(repeated(3, training_step), {}, uneven);
  const Twins found = pair.twins();
  BOOST_TEST(found.submits.back().plain->end - found.submits.at(0).plain->begin < millisecond);
}

BOOST_AUTO_TEST_CASE(warm_up_may_differ_and_its_work_is_fitted_in) {
  const ScriptedPair pair(tuned_training(30), {}, tuned_training(4));
  BOOST_TEST(pair.twins().difference.has_value());
  const Nanoseconds settled_at = submits_of(pair.truth)[9]->begin;
  const Twins found = pair.twins({.settled_at = settled_at});
  BOOST_TEST_REQUIRE(!found.difference);
  BOOST_TEST(found.submits.back().plain == submits_of(pair.truth).back());

  const Correction correction = correct_profile(pair.profile, pair.truth.host(), found, settled_at);
  BOOST_TEST(correction.lone_operations >= 26U);
  BOOST_TEST(correction.lone_operations + correction.replayed_operations == 111U);
  Nanoseconds end = 0;
  for (const Operation& work : pair.profile.gpu()->operations) {
    const Window moved = correction.clock.on_stream(work.stream, {work.start, work.end});
    BOOST_TEST((moved.begin >= std::exchange(end, moved.end) && moved.length() > 0));
  }
}

BOOST_AUTO_TEST_CASE(a_longer_profile_is_other_work_unless_the_run_was_stopped) {
  const auto training = [](int steps) -> Script {
    return [=](ScriptedProcess& process) {
      launch_named(process, "prepare");
      repeated(steps, training_step)(process);
    };
  };
  const ScriptedPair pair(training(24), {}, training(20));
  const Difference difference = pair.twins().difference.value();
  BOOST_TEST(difference.submits_before == 81U);
  BOOST_TEST(difference.calls.plain == nullptr);
  BOOST_TEST(!pair.twins({.may_end_apart = true}).difference);
  BOOST_TEST(ScriptedPair(training(50), {}, training(20))
                 .twins({.may_end_apart = true})
                 .difference.has_value());
}

BOOST_AUTO_TEST_CASE(other_work_is_refused_at_its_first_difference) {
  const auto step = [](const char* third, Stream stream) -> Script {
    return [=](ScriptedProcess& process) {
      launch_named(process, "forward");
      launch_named(process, "loss");
      launch_named(process, third, stream);
      launch_named(process, "update");
      process.wait_for_all();
    };
  };
  const Script usual = step("backward", 1);
  const Difference kernel = difference_between(step("other", 1), usual);
  BOOST_TEST((kernel.kind == Difference::Kind::work && kernel.submits_before == 2));
  const Difference stream = difference_between(step("backward", 2), usual);
  BOOST_TEST((stream.kind == Difference::Kind::stream && stream.submits_before == 2));
}

BOOST_AUTO_TEST_CASE(shorter_bursts_of_one_kernel_are_other_work) {
  const auto burst = [](int kernels) -> Script {
    return [=](ScriptedProcess& process) {
      repeated(kernels, [](auto& each) { each.launch(1); })(process);
      process.wait_for_all();
    };
  };
  const Difference difference = difference_between(burst(3), burst(4));
  BOOST_TEST((difference.kind == Difference::Kind::wait && difference.submits_before == 3));
}

BOOST_AUTO_TEST_CASE(a_thread_that_waits_for_another_follows_its_clock) {
  // Thread 1 is idle from 10 to 1000, while thread 2 is quick at first and slow later.
  const CorrectedClock clock(
      {{1, {0, 10}, {0, 10}}, {2, {100, 900}, {20, 100}}, {1, {1000, 1010}, {500, 510}}});
  const Window around = clock.on_thread(1, {100, 900});
  BOOST_TEST((around.begin == 20 && around.end == 100));
  // Beyond the last call, time passes at the mean rate.
  BOOST_TEST(clock.on_thread(1, {1010, 2020}).length() == 510);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
