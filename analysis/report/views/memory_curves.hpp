// The curves that the workloads `block-sweep` and `warp-read` print.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cuperturb/upgrade.hpp"
#include "cuperturb/views.hpp"

namespace cuperturb {

/// Adds the arm's series to each curve that the workload printed in its runs.
void add_curves(std::vector<MemoryCurve>& curves, const std::string& arm,
                std::vector<std::string> outputs, const std::string& workload);

MemoryCurve curve_across(const Curve& compared);

}  // namespace cuperturb
