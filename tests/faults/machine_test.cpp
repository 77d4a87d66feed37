// A full disk, an unstable cycle counter, and a ban on system calls.
#include "tests/faults/observed_run.hpp"

namespace cuperturb::testing {

using namespace faulty_program;

namespace {

/// Runs `command`, which is "$@" in `script`, among mounts that nothing else sees.
Words with_private_mounts(const std::string& script, const Words& command) {
  Words words{"unshare", "--map-root-user", "--mount", "sh", "-ec", script, "sh"};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

/// Runs `command` on a disk of `size`, and then copies what is there into the working folder.
Words on_a_small_disk(const std::string& size, const Words& command) {
  return with_private_mounts("mkdir disk; mount -t tmpfs -o size=" + size + R"( none disk; cd disk
status=0; "$@" || status=$?; rm -f filler; cp -R . ..; exit $status)",
                             command);
}

boost::test_tools::assertion_result can_mount(boost::unit_test::test_unit_id /*test*/) {
  const ScratchFolder folder;
  boost::test_tools::assertion_result result(
      run_command(with_private_mounts("mount -t tmpfs none \"$1\"", {folder.path()})).status == 0);
  result.message() << "private mounts are not allowed here";
  return result;
}

boost::test_tools::assertion_result can_forbid_calls(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(
      run_command({FAULTY_PROGRAM, "forbid-system-calls"}).status == 0);
  result.message() << "there is no seccomp here, or the program needs system calls even alone";
  return result;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(machine_faults, ObservedRun)

BOOST_AUTO_TEST_CASE(traces_that_outgrow_the_disk_leave_the_program_room,
                     *boost::unit_test::precondition(can_mount)) {
  run(on_a_small_disk("1m", observed("write-a-file")));
  BOOST_TEST(result.status == 0);
  BOOST_TEST(result.err == "");
  BOOST_TEST(witnessed_launches() > first_launches);
  BOOST_TEST(witnessed_launches() + first(format::Source::witness).lost_records >=
             first_launches + many_launches);
  CHECK_CONTAINS(reported_warnings(), "witness's trace of faulty_program lost");
  CHECK_CONTAINS(reported_warnings(), "recorder's trace of faulty_program lost");
}

BOOST_AUTO_TEST_CASE(a_disk_that_fills_to_its_last_page_is_harmless,
                     *boost::unit_test::precondition(can_mount)) {
  run(on_a_small_disk("32k", observed("change-directory")));
  BOOST_TEST(result.status == 0);
  BOOST_TEST(result.out + result.err == "launched\n");
  CHECK_CONTAINS(reported_warnings(), "witness's trace of faulty_program lost");
}

BOOST_AUTO_TEST_CASE(an_experiment_that_loses_records_rules_out_nothing_that_needs_them,
                     *boost::unit_test::precondition(can_mount)) {
  // At the default threshold, a busy machine gives the chance finding that the statistics allow.
  run_in_folder(
      on_a_small_disk("4m", {program, "run", "--runs", "2", "--threshold", "200", "-p", "none",
                             "-o", "out", "--format", "json", FAULTY_PROGRAM, "write-a-file"}));
  BOOST_TEST_REQUIRE(result.status == 0, result.err);
  const Answer answer(result.out);
  CHECK_CONTAINS(answer["warnings"].dump(), "lost");
  BOOST_TEST(answer.kinds_with("found") == "");
  BOOST_TEST(answer.status("work-change") == "inconclusive");
}

BOOST_AUTO_TEST_CASE(an_experiment_that_cannot_save_says_so_and_can_be_reported,
                     *boost::unit_test::precondition(can_mount)) {
  const std::string filling = folder / script("filling", R"sh(
echo >>count; [ "$(wc -l <count)" -lt 7 ] || cat /dev/zero >filler || true)sh");
  run_in_folder(on_a_small_disk("2m", {program, "run", "--runs", "20", "--threshold", "200", "-p",
                                       "none", "-o", "out", filling}));
  BOOST_TEST(result.status == 2);
  CHECK_CONTAINS(result.err, "No space left on device");
  const Answer answer = ask({"report", "out"});
  BOOST_TEST(answer.kinds_with("found") == "");
  BOOST_TEST(answer.status("crash") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(without_a_trusted_cycle_counter_ticks_are_nanoseconds,
                     *boost::unit_test::precondition(can_mount)) {
  run(with_private_mounts(R"(clock=/sys/devices/system/clocksource/clocksource0
mount -t tmpfs none /sys; mkdir -p $clock; echo hpet >$clock/current_clocksource; "$@")",
                          observed("return")));
  BOOST_TEST(witnessed_launches() == first_launches);
  const format::ClockPair closed = witness_header().closed;
  BOOST_TEST(std::abs(static_cast<Nanoseconds>(closed.ticks - closed.monotonic_ns)) < second);
}

BOOST_AUTO_TEST_CASE(within_a_chunk_the_witness_makes_no_system_call,
                     *boost::unit_test::precondition(can_forbid_calls)) {
  play("forbid-system-calls", {"CUDA_INJECTION64_PATH="});
  BOOST_TEST(witnessed_launches() == first_launches + many_launches + many_launches / 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
