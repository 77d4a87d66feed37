// Runs a real program under the real witness, and reads what that wrote.
#pragma once

#include <string>
#include <vector>

#include "analysis/model/process_trace.hpp"
#include "tests/support/command.hpp"

namespace cuperturb::testing {

struct WitnessedRun {
  CommandResult result;
  std::vector<ProcessTrace> traces;  ///< Oldest first.
};

/// The path of a program or library built in subjects/.
std::string subject(const std::string& file_name);

/// `variables` may replace LD_PRELOAD and the trace folder.
WitnessedRun run_witnessed(const std::vector<std::string>& command, Variables variables = {});

/// Throws unless the program succeeds in silence on standard error and leaves one whole trace.
ProcessTrace trace_of(const std::vector<std::string>& command, const Variables& variables = {});

std::vector<HostCall> calls_to(const ProcessTrace& trace, const std::string& api);

}  // namespace cuperturb::testing
