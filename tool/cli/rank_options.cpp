#include "tool/cli/rank_options.hpp"

#include <fmt/core.h>

#include "analysis/model/cpu_set.hpp"
#include "tool/experiment/ranks/launchers.hpp"
#include "tool/machine/executable.hpp"

namespace cuperturb {
namespace {

/// Ranks are listed as CPUs are.
std::set<int> parse_rank_list(const std::string& text) {
  try {
    if (const CpuSet list = CpuSet::from_list(text); !list.empty()) {
      return {list.cpus().begin(), list.cpus().end()};
    }
  } catch (const InputError&) {
  }
  throw InputError(fmt::format("--ranks needs a list such as 0,2-3, not '{}'", text));
}

}  // namespace

std::vector<Option> rank_options() {
  return {{"launcher", "CMD", "starts the ranks of every run, such as 'mpirun -np 4'"},
          {"ranks", "LIST", "profile only these ranks, such as 0,2-3"}};
}

Ranks requested_ranks(const CommandLine& line) {
  Ranks ranks;
  if (const auto launcher = line.text("launcher")) {
    ranks.launcher = resolve_launcher(*launcher);
  }
  if (const auto list = line.text("ranks")) {
    if (!ranks.exist()) {
      throw InputError("--ranks needs --launcher");
    }
    ranks.profiled = parse_rank_list(*list);
  }
  const Arguments& command = line.operands();
  if (ranks.exist() && !command.empty() && command.front().ends_with(".py") &&
      !find_executable(command.front())) {
    throw InputError(fmt::format("each rank executes the command itself, so write 'python {}'",
                                 command.front()));
  }
  return ranks;
}

}  // namespace cuperturb
