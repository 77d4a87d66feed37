#include "analysis/measure/profile_pairing.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

#include "analysis/read/native/kept_profile.hpp"
#include "analysis/read/native/native_trace.hpp"

namespace cuperturb::testing {
namespace {

constexpr std::uint32_t launches_in_a_step = 10;
constexpr Nanoseconds kernel_lag = 8 * microsecond;

/// Steps of the same launches, whose gaps vary by a few microseconds.
ProcessTrace witnessed_loop(unsigned seed) {
  std::mt19937 random(seed);
  ProcessTrace trace;
  trace.pid = 7;
  Nanoseconds now = 500 * second;
  for (std::uint32_t launch = 0; launch < 300 * launches_in_a_step; ++launch) {
    now += launch % launches_in_a_step == 0 ? 300 * microsecond : 20 * microsecond;
    now += std::uniform_int_distribution<Nanoseconds>(0, 20 * microsecond)(random);
    trace.timeline.calls.push_back(
        {.begin = now,
         .end = now + 4 * microsecond,
         .amount = format::launch_shape(1 + launch % launches_in_a_step, 32),
         .correlation = launch + 1,
         .kind = CallKind::kernel_launch});
  }
  return trace;
}

/// A tracer's view of some of those launches, on a clock that starts elsewhere and runs fast.
Timeline traced_part_of(const ProcessTrace& witness, std::size_t from, std::size_t to) {
  const auto own_time = [](Nanoseconds time) { return (time - 499 * second) * 10001 / 10000; };
  Timeline profile;
  for (std::size_t index = from; index < to; ++index) {
    const HostCall& call = witness.timeline.calls[index];
    const auto id = static_cast<std::uint32_t>(9000 + 3 * index);
    profile.calls.push_back({.begin = own_time(call.begin) - microsecond,
                             .end = own_time(call.end) + microsecond,
                             .amount = call.amount,
                             .correlation = id,
                             .kind = call.kind});
    profile.operations.push_back({.start = own_time(call.begin + kernel_lag),
                                  .end = own_time(call.begin + 2 * kernel_lag),
                                  .amount = call.amount,
                                  .stream = 7,
                                  .correlation = id,
                                  .name = profile.names.intern("scale")});
  }
  return profile;
}

/// As it is read back from its file.
ProcessTrace tied_and_stored(const ProcessTrace& witness, Timeline profile) {
  const auto tied = tie_to_witness(witness, Trace::of_tracer(profile));
  return parse_native_trace(kept_profile_bytes(tied.value()), "kept");
}

void check_each_kernel_follows_its_call(const ProcessTrace& kept, const ProcessTrace& witness) {
  Nanoseconds worst = 0;
  for (const Operation& work : kept.timeline.operations) {
    const HostCall& call = witness.timeline.calls.at(work.correlation - 1);
    worst = std::max(worst, std::abs(work.start - call.begin - kernel_lag));
  }
  BOOST_TEST(worst < microsecond);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(profile_pairing)

BOOST_AUTO_TEST_CASE(a_window_is_placed_at_its_own_steps_of_a_loop) {
  const ProcessTrace witness = witnessed_loop(1);
  const ProcessTrace kept = tied_and_stored(witness, traced_part_of(witness, 1203, 1800));
  BOOST_TEST(!kept.damaged);
  BOOST_TEST_REQUIRE(kept.timeline.operations.size() == 597);
  BOOST_TEST(kept.timeline.operations.front().correlation == 1204);
  BOOST_TEST(kept.timeline.names[kept.timeline.operations.front().name] == "scale");
  check_each_kernel_follows_its_call(kept, witness);
}

BOOST_AUTO_TEST_CASE(a_slow_first_call_and_a_lost_record_do_not_shift_the_rest) {
  const ProcessTrace witness = witnessed_loop(2);
  Timeline profile = traced_part_of(witness, 0, 3000);
  profile.calls.front().end += 90 * microsecond;
  profile.calls.erase(profile.calls.begin() + 2000);
  profile.operations.erase(profile.operations.begin() + 2000);
  const ProcessTrace kept = tied_and_stored(witness, profile);
  BOOST_TEST(kept.timeline.operations.size() == 2999);
  check_each_kernel_follows_its_call(kept, witness);
}

BOOST_AUTO_TEST_CASE(work_whose_call_has_no_partner_is_kept_without_one) {
  const ProcessTrace witness = witnessed_loop(7);
  Timeline profile = traced_part_of(witness, 100, 400);
  profile.calls[50].kind = CallKind::copy;
  const ProcessTrace kept = tied_and_stored(witness, profile);
  BOOST_TEST(kept.timeline.operations.size() == 300);
  BOOST_TEST(std::ranges::count(kept.timeline.operations, 0U, &Operation::correlation) == 1);
}

BOOST_AUTO_TEST_CASE(the_profile_of_another_run_is_not_taken) {
  Timeline other = traced_part_of(witnessed_loop(4), 1200, 1800);
  BOOST_TEST(!tie_to_witness(witnessed_loop(3), Trace::of_tracer(other)));
}

BOOST_AUTO_TEST_CASE(nor_is_one_whose_work_precedes_its_calls) {
  const ProcessTrace witness = witnessed_loop(5);
  Timeline profile = traced_part_of(witness, 100, 400);
  for (Operation& work : profile.operations) {
    work.start -= millisecond;
  }
  BOOST_TEST(!tie_to_witness(witness, Trace::of_tracer(profile)));
}

BOOST_AUTO_TEST_CASE(a_window_that_was_saved_twice_counts_once) {
  const ProcessTrace witness = witnessed_loop(6);
  ProcessTrace all = tied_and_stored(witness, traced_part_of(witness, 100, 200));
  add_tied_window(all, tied_and_stored(witness, traced_part_of(witness, 100, 200)));
  add_tied_window(all, tied_and_stored(witness, traced_part_of(witness, 900, 1000)));
  BOOST_TEST(all.timeline.operations.size() == 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
