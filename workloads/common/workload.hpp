// The frame around every workload.
#pragma once

#include <functional>

#include "workloads/common/figures.hpp"
#include "workloads/common/options.hpp"

namespace cuperturb::workloads {

/// Parses the command line, opens the GPU, runs `body` and returns the exit status. The figures
/// that `body` has added are printed even if it then throws.
int run_workload(const Options& options, int argc, char** argv,
                 const std::function<void(Figures&)>& body);

}  // namespace cuperturb::workloads
