#include "tests/witness/witnessed_run.hpp"

#include <stdexcept>

#include "analysis/read/native/native_trace.hpp"
#include "cuperturb/environment.hpp"

namespace cuperturb::testing {

std::string subject(const std::string& file_name) {
  return SUBJECTS_DIR "/" + file_name;
}

WitnessedRun run_witnessed(const std::vector<std::string>& command, Variables variables) {
  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch / "not/yet/there";
  variables.emplace("LD_PRELOAD", WITNESS_LIBRARY);
  variables.emplace(environment::trace_dir, folder);
  CommandResult result = run_command(command, variables);
  return {std::move(result), read_trace_folder(folder).traces};
}

ProcessTrace trace_of(const std::vector<std::string>& command, const Variables& variables) {
  WitnessedRun run = run_witnessed(command, variables);
  if (run.result.status != 0 || !run.result.err.empty()) {
    throw std::runtime_error("status " + std::to_string(run.result.status) + ": " + run.result.err);
  }
  if (run.traces.size() != 1 || run.traces[0].damaged || run.traces[0].cut_short()) {
    throw std::runtime_error("there is not exactly one trace, whole and closed");
  }
  return std::move(run.traces[0]);
}

std::vector<HostCall> calls_to(const ProcessTrace& trace, const std::string& api) {
  std::vector<HostCall> calls = trace.timeline.calls;
  std::erase_if(calls, [&](const HostCall& call) { return trace.timeline.names[call.api] != api; });
  return calls;
}

}  // namespace cuperturb::testing
