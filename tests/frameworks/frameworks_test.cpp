// Usage: frameworks_test -- BUILD_TREE SCRIPTS. A framework that python3 lacks is skipped.
#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <future>

#include "analysis/measure/program.hpp"
#include "analysis/read/stored/documents.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr int nothing_to_test = 77;

struct Framework {
  const char* module;
  Words script;
};

struct Outcome {
  std::string name;
  CommandResult bare;
  CommandResult recorded;
  GpuWork work;
};

std::string result_in(const std::string& output) {
  const std::size_t start = output.find("result: ");
  return start == std::string::npos ? "" : output.substr(start, output.find('\n', start) - start);
}

Outcome run_twice(const fs::path& tree, const fs::path& scripts, const Words& script) {
  const ScratchFolder scratch;
  Words command{"python3", scripts / script.front()};
  command.insert(command.end(), script.begin() + 1, script.end());
  Words recording{tree / "bin/cuperturb", "record", "--mode", "kernels", "-o", scratch / "trace"};
  recording.insert(recording.end(), command.begin(), command.end());
  // Compilers time their candidates, so only a warm cache gives the same kernels twice.
  Outcome outcome{script.back(), run_command(command), run_command(recording), {}};
  if (outcome.recorded.status == 0) {
    outcome.work = measure_run(read_run(scratch / "trace"), command).gpu;
  }
  return outcome;
}

BOOST_AUTO_TEST_CASE(both_instruments_count_the_same_launches_and_change_no_result) {
  const auto& arguments = boost::unit_test::framework::master_test_suite();
  BOOST_TEST_REQUIRE(arguments.argc == 3, "name the build tree and the scripts' folder after --");
  const fs::path tree = arguments.argv[1];
  const bool has_gpu = run_command({tree / "libexec/cuperturb/rendezvous"}).status == 0;
  std::vector<std::future<Outcome>> outcomes;
  for (const Framework& framework :
       std::vector<Framework>{{"torch", {"torch_training.py"}},
                              {"triton", {"torch_training.py", "--compile"}},
                              {"torch", {"torch_graph.py"}},
                              {"jax", {"jax_loop.py"}},
                              {"cupy", {"cupy_loop.py"}}}) {
    const Words is_installed{
        "python3", "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))",
        framework.module};
    if (has_gpu && run_command(is_installed).status == 0) {
      // Nothing here is timed, and most of a run is Python starting.
      outcomes.push_back(std::async(std::launch::async, run_twice, tree,
                                    fs::path(arguments.argv[2]), framework.script));
    }
  }
  if (outcomes.empty()) {
    std::_Exit(nothing_to_test);
  }
  for (std::future<Outcome>& pending : outcomes) {
    const Outcome outcome = pending.get();
    BOOST_TEST_INFO_SCOPE(outcome.name);
    BOOST_TEST_MESSAGE(outcome.name << ": " << outcome.work.witnessed_launches
                                    << " kernel launches witnessed, "
                                    << outcome.work.recorded_launches << " recorded, "
                                    << result_in(outcome.bare.out));
    BOOST_TEST(outcome.bare.status == 0, outcome.bare.err);
    BOOST_TEST(outcome.recorded.status == 0, outcome.recorded.err);
    BOOST_TEST(outcome.work.recorded_launches > 0U, outcome.recorded.out);
    BOOST_TEST(outcome.work.witnessed_launches == outcome.work.recorded_launches);
    BOOST_TEST(!result_in(outcome.bare.out).empty());
    BOOST_TEST(result_in(outcome.recorded.out) == result_in(outcome.bare.out));
  }
}

}  // namespace
}  // namespace cuperturb::testing
