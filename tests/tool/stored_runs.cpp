#include "tests/tool/stored_runs.hpp"

#include <cstdio>
#include <sstream>

#include "tool/machine/executable.hpp"
#include "tool/supervise/proc_files.hpp"

namespace cuperturb::testing {

Words folders_of(const Workspace& workspace, const std::string& role) {
  const Json experiment = workspace.stored_experiment("out");
  Words folders;
  for (const Json& run : experiment.at("runs")) {
    if (run.at("role") == role) {
      folders.push_back("out/runs/" + run.at("folder").get<std::string>());
    }
  }
  BOOST_TEST_REQUIRE(!folders.empty(), "no " << role << " run in " << experiment.dump());
  return folders;
}

std::string roles_of(const Workspace& workspace) {
  const Json experiment = workspace.stored_experiment("out");
  std::string roles;
  for (const Json& run : experiment.at("runs")) {
    roles += (roles.empty() ? "" : " ") + run.at("role").get<std::string>();
  }
  return roles;
}

Json supervision_in(const Workspace& workspace, const std::string& run_folder) {
  return Json::parse(workspace.read(run_folder + "/supervision.json"));
}

void check_all_have_ended(const std::string& pids, std::size_t least) {
  std::istringstream list(pids);
  std::size_t count = 0;
  for (std::uint32_t pid = 0; list >> pid; ++count) {
    BOOST_TEST(arguments_of(pid).empty(), "process " << pid << " is still alive");
  }
  BOOST_TEST(count >= least);
}

boost::test_tools::assertion_result Installed::operator()(boost::unit_test::test_unit_id) const {
  boost::test_tools::assertion_result result(find_executable(program).has_value());
  if (!result) {
    std::printf("Skipping a test: %s is not installed.\n", program);
  }
  return result;
}

}  // namespace cuperturb::testing
