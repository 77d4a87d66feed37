// Usage: acceptance_test -- BUILD_TREE [RESULTS]. The experiments are kept in RESULTS, if given.
#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <filesystem>

#include "cuperturb/analyze.hpp"
#include "tests/acceptance/cases.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
namespace {

constexpr int no_gpu = 77;

BOOST_AUTO_TEST_CASE(known_experiments_come_out_right_on_this_gpu) {
  const auto& arguments = boost::unit_test::framework::master_test_suite();
  BOOST_TEST_REQUIRE(arguments.argc > 1, "name the build tree after --");
  const ScratchFolder scratch;
  const std::filesystem::path results =
      arguments.argc > 2 ? std::filesystem::absolute(arguments.argv[2]) : scratch.path();
  // With relative commands, the results hold no path of this machine.
  std::filesystem::current_path(arguments.argv[1]);
  if (run_command(acceptance_cases().front().command).status == no_gpu) {
    std::filesystem::remove(scratch.path());
    std::_Exit(no_gpu);
  }

  for (const AcceptanceCase& known : acceptance_cases()) {
    std::vector<std::string> command{"bin/cuperturb",     "run", "--max-runs", "10", "-o",
                                     results / known.name};
    for (const Expectation& expected : known.expectations) {
      command.insert(command.end(), {"-p", expected.profiler});
    }
    command.insert(command.end(), known.command.begin(), known.command.end());
    const CommandResult run = run_command(command);
    BOOST_TEST_REQUIRE(run.status == 0, run.err);
    check_expectations(known, analyze(results / known.name));
  }
}

}  // namespace
}  // namespace cuperturb::testing
