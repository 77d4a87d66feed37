// The affinity finding, on real processes and without a GPU.
#include "tests/tool/workspace.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb::testing {

BOOST_FIXTURE_TEST_SUITE(affinity, Workspace, *boost::unit_test::precondition(has_two_cpus))

namespace {

std::string pinning_tool(const std::string& mode) {
  return "LD_PRELOAD='" PINNING_TOOL "' PINNING_TOOL_MODE=" + mode;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_wrapper_that_pins_is_found_and_named) {
  const Answer answer = ask({"run", "-p", pinning_wrapper(), "--", "sleep", "0.2"});
  BOOST_TEST(answer.kinds_with("found") == "affinity");
  CHECK_CONTAINS(answer.summary("affinity"), "taskset gives the main thread of sleep CPU ");
  const Json& masks = answer.evidence("affinity", "allowed CPUs");
  BOOST_TEST(masks.at("baseline") == allowed_cpus(0).size());
  BOOST_TEST(masks.at("profiled") == 1);
  BOOST_TEST(answer.evidence("affinity", "involuntary switches").at("source") == "supervisor");
}

BOOST_AUTO_TEST_CASE(busy_workers_pinned_in_both_arms_are_a_cause_and_no_finding) {
  const std::string workers =
      script("workers", "for _ in 1 2 3; do " + pinning_wrapper() +
                            " timeout 0.4 sh -c 'while :; do :; done' & done; wait");
  const Answer answer = ask({"run", "--runs", "2", "-p", "none", workers});
  BOOST_TEST(answer.status("affinity") == "ruled-out");
  BOOST_TEST_REQUIRE(answer["causes"].size() == 1U);
  BOOST_TEST(answer["causes"][0].at("kind") == "narrow-affinity");
  CHECK_CONTAINS(answer["causes"][0].at("summary").get<std::string>(), "3 busy threads share CPU");
  BOOST_TEST(ask({"run", "--runs", "2", "-p", "none", "sleep", "0.1"})["causes"].empty());
}

BOOST_AUTO_TEST_CASE(without_a_profiler_nothing_is_found) {
  const Answer answer = ask({"run", "-p", "none", "--", "sleep", "0.2"});
  BOOST_TEST(answer.kinds_with("found") == "");
  BOOST_TEST(answer.status("affinity") == "ruled-out");
  BOOST_TEST(answer.status("serialization") == "not-applicable");
  BOOST_TEST(answer["warnings"] == Json::array());
}

BOOST_AUTO_TEST_CASE(a_mask_narrowed_for_a_moment_is_found_with_its_library) {
  const Answer answer = ask({"run", "--runs", "2", "-p", pinning_tool("moment"), TWO_THREADS});
  BOOST_TEST(answer.status("affinity") == "found");
  CHECK_CONTAINS(answer.summary("affinity"), "libpinning_tool.so gives the main thread");
  CHECK_CONTAINS(answer.summary("affinity"), "into the run, for ");
}

BOOST_AUTO_TEST_CASE(a_thread_other_than_the_main_one_is_covered) {
  const Answer answer = ask({"run", "--runs", "2", "-p", pinning_tool("worker"), TWO_THREADS});
  BOOST_TEST(answer.status("affinity") == "found");
  CHECK_CONTAINS(answer.summary("affinity"), "libpinning_tool.so gives 1 thread started in");
}

BOOST_AUTO_TEST_CASE(a_library_that_pins_nothing_is_cleared) {
  const Answer answer = ask({"run", "--runs", "2", "-p", pinning_tool("off"), TWO_THREADS});
  BOOST_TEST(answer.status("affinity") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(a_program_that_pins_itself_is_not_blamed_on_the_profiler) {
  const std::string pinned = script("pinned", pinning_wrapper() + " sleep 0.02");
  BOOST_TEST(ask({"run", "--runs", "2", "-p", "env", pinned}).status("affinity") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(the_profilers_own_processes_do_not_count) {
  const std::string profiler =
      script("profiler", pinning_wrapper() + " sleep 0.02 & \"$@\"; wait; echo $$ >profile");
  const Answer answer = ask({"run", "--runs", "2", "-p", profiler, TWO_THREADS});
  BOOST_TEST(answer.status("affinity") == "ruled-out");
}

BOOST_AUTO_TEST_CASE(without_the_witness_sampling_finds_a_mask_but_clears_none) {
  const std::string blinding = "env -u LD_PRELOAD";
  const std::string pinning = blinding + " " + pinning_wrapper();
  const Answer answer = ask({"run", "--runs", "2", "-p", blinding, "-p", pinning, "sleep", "0.3"});
  BOOST_TEST(answer.status("affinity", pinning) == "found");
  BOOST_TEST(answer.status("affinity", blinding) == "inconclusive");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace cuperturb::testing
