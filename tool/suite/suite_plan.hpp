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
};

/// `workloads` are bundled ones, each a name and perhaps options; `commands` are the user's, as
/// "NAME=COMMAND" or "COMMAND". Each experiment is a copy of `pattern`. Throws InputError.
SuitePlan plan_suite(const std::vector<std::string>& workloads,
                     const std::vector<std::string>& commands, const Experiment& pattern);

}  // namespace cuperturb
