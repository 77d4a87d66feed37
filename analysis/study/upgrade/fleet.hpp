#pragma once

#include "analysis/study/upgrade/policy.hpp"
#include "cuperturb/compare.hpp"

namespace cuperturb {

/// A result that cannot be read is a change of its node, and no error. Throws InputError.
Report compare_fleets(const std::vector<std::filesystem::path>& before,
                      const std::filesystem::path& after, const CompareOptions& options,
                      Policy& policy);

}  // namespace cuperturb
