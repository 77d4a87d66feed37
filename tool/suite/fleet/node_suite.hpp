// The suite on one node of a fleet, or on one of its GPUs: a small result in the shared folder,
// and the traces on local scratch.
#pragma once

#include <filesystem>
#include <optional>

#include "tool/suite/fleet/devices.hpp"
#include "tool/suite/suite_runner.hpp"

namespace cuperturb {

struct NodeTask {
  std::filesystem::path folder;  ///< Of the small result.
  std::optional<ChosenDevice> device;
  std::optional<std::filesystem::path> scratch;
  bool needs_a_gpu = true;
};

/// Does what the folder still lacks, when no other task on the node is measuring. Unless it is
/// interrupted, the folder then holds a result, if only one that says why nothing could be run.
/// Throws InputError if the folder cannot be written or holds something else.
SuiteOutcome run_node_suite(const SuitePlan& plan, const NodeTask& task);

}  // namespace cuperturb
