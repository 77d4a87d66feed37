// The bundled workloads, as their program lists them.
#pragma once

#include <string>
#include <vector>

namespace cuperturb {

struct ListedWorkload {
  std::string name;
  bool shares_a_process = false;
  std::string description;
};

/// Throws InputError if they were not built.
std::vector<ListedWorkload> list_workloads();

/// What a suite runs if nothing is picked. Each is a name, perhaps with options.
std::vector<std::string> default_workloads(const std::vector<ListedWorkload>& catalog);
std::vector<std::string> quick_workloads();
/// What a driver can change and those do not show: calls, launches, memory and work queues.
std::vector<std::string> workloads_for_drivers();

/// Throws InputError unless the workloads' program accepts `workload`.
void check_workload_options(const std::string& workload);

}  // namespace cuperturb
