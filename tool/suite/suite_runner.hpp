#pragma once

#include <filesystem>

#include "tool/suite/suite_plan.hpp"

namespace cuperturb {

enum class SuiteOutcome { finished, some_failed, interrupted };

/// Runs each experiment into the empty `folder`. One that fails does not stop the others.
SuiteOutcome run_suite(SuitePlan plan, const std::filesystem::path& folder);

}  // namespace cuperturb
