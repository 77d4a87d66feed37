#include "tool/suite/catalog.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "analysis/read/file_content.hpp"
#include "analysis/read/stored/documents.hpp"
#include "tool/machine/installation.hpp"
#include "tool/machine/temporary_folder.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {
namespace {

std::string ask_workloads(const std::string& question) {
  constexpr Nanoseconds patience = 60 * second;
  if (!std::filesystem::exists(installation::workloads())) {
    throw InputError(
        "the workloads were not built; build cuperturb where the CUDA Toolkit is installed, or "
        "give only your own with --command");
  }
  const TemporaryFolder folder;
  SignalWatch signals;
  const Launch launch{{installation::workloads(), question}, own_environment(), folder.path()};
  if (!supervise(launch, patience, signals).succeeded()) {
    const std::string complaint = boost::trim_copy(read_file(folder / stderr_file_name));
    throw InputError(complaint.empty() ? "the workloads' program does not answer" : complaint);
  }
  return read_file(folder / stdout_file_name);
}

}  // namespace

std::vector<ListedWorkload> list_workloads() {
  std::vector<ListedWorkload> catalog;
  std::istringstream lines(ask_workloads("--list"));
  for (std::string name, sharing, cause, description;
       std::getline(lines >> name >> sharing >> cause >> std::ws, description);) {
    catalog.push_back({name, sharing == "shared", description});
  }
  return catalog;
}

std::vector<std::string> default_workloads(const std::vector<ListedWorkload>& catalog) {
  std::vector<std::string> workloads;
  for (const ListedWorkload& listed : catalog) {
    workloads.push_back(listed.name);
    if (listed.name == "graph-replay") {
      workloads.emplace_back("graph-replay --shape chain");
    }
  }
  return workloads;
}

std::vector<std::string> quick_workloads() {
  return {"concurrent-kernels", "copy-overlap", "graph-replay", "dependent-launch", "host-threads"};
}

std::vector<std::string> workloads_for_drivers() {
  return {"api-latency", "launch-storm", "warp-read", "queue-limit"};
}

void check_workload_options(const std::string& workload) {
  // The options before --help are read first, and nothing runs.
  ask_workloads(workload + " --help");
}

}  // namespace cuperturb
