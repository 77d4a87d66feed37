// Experiments whose answers are known. They run live on a GPU, and from recordings everywhere.
#pragma once

#include <string>
#include <vector>

#include "cuperturb/report.hpp"

namespace cuperturb::testing {

struct Expectation {
  std::string profiler;
  std::vector<FindingKind> found;
  std::vector<FindingKind> cleared;  ///< Ruled out or not applicable; inconclusive will not do.
};

struct AcceptanceCase {
  std::string name;
  std::vector<std::string> command;  ///< Relative to the build tree.
  std::vector<Expectation> expectations;
};

const std::vector<AcceptanceCase>& acceptance_cases();

void check_expectations(const AcceptanceCase& known, const Report& report);

}  // namespace cuperturb::testing
