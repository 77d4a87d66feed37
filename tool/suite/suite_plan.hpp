// Which experiments a suite consists of.
#pragma once

#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/read/stored/documents.hpp"

namespace cuperturb {

struct SuitePlan {
  Suite suite;
  std::vector<Experiment> experiments;  ///< One for each of the suite's entries.
  std::vector<std::string> driver_folders{};
};

/// `workloads` are bundled ones, each a name and perhaps options; `commands` are the user's, as
/// "NAME=COMMAND" or "COMMAND". Each experiment is a copy of `pattern`. Throws InputError.
SuitePlan plan_suite(const std::vector<std::string>& workloads,
                     const std::vector<std::string>& commands, const Experiment& pattern);

/// Puts those in `driver_folders` on trial, once the GPU is chosen. Throws InputError.
void add_drivers(SuitePlan& plan);

}  // namespace cuperturb
