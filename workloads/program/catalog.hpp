#pragma once

#include <string_view>
#include <vector>

#include "workloads/common/workload.hpp"

namespace cuperturb::workloads {

const std::vector<Listing>& catalog();

/// Null if there is no such workload.
const Listing* find_listing(std::string_view name);
/// Throws Failure instead.
const Listing& require_listing(const std::string& name);

}  // namespace cuperturb::workloads
