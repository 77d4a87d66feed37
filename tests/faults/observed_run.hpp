// Runs faulty_program under the witness and the recorder at once.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "analysis/read/file_content.hpp"
#include "analysis/read/native/native_trace.hpp"
#include "analysis/read/native/record_walk.hpp"
#include "cuperturb/environment.hpp"
#include "tests/faults/faulty_program.hpp"
#include "tests/tool/workspace.hpp"

namespace cuperturb::testing {

struct ObservedRun : SimulatedGpuWorkspace {
  CommandResult result;
  std::vector<ProcessTrace> traces;  ///< Oldest first.

  /// Its traces go into the folder "traces", named relative to where it starts.
  [[nodiscard]] static Words observed(const std::string& scenario, const Words& settings = {}) {
    Words words{"env", "LD_PRELOAD=" WITNESS, "CUDA_INJECTION64_PATH=" RECORDER,
                std::string(environment::trace_dir) + "=traces"};
    words.insert(words.end(), settings.begin(), settings.end());
    words.insert(words.end(), {FAULTY_PROGRAM, scenario});
    return words;
  }

  void run_in_folder(Words words) {
    words.insert(words.begin(), {"env", "--chdir", folder.path()});
    result = run_command(words, variables);
  }

  void run(const Words& words) {
    run_in_folder(words);
    TraceFolder found = read_trace_folder(folder / "traces");
    BOOST_TEST(found.unreadable.empty());
    traces = std::move(found.traces);
    BOOST_TEST(std::ranges::none_of(traces, &ProcessTrace::damaged));
  }

  /// Checks that the program ends and prints as it does alone.
  void play(const std::string& scenario, const Words& settings = {}) {
    const CommandResult alone = run_command({FAULTY_PROGRAM, scenario});
    run(observed(scenario, settings));
    BOOST_TEST(result.status == alone.status);
    BOOST_TEST(result.out == alone.out);
    BOOST_TEST(result.err == alone.err);
  }

  [[nodiscard]] const ProcessTrace& first(format::Source source) const {
    const auto found = std::ranges::find(traces, source, &ProcessTrace::source);
    if (found == traces.end()) {
      throw std::runtime_error("a trace is missing; stderr: " + result.err);
    }
    return *found;
  }

  [[nodiscard]] std::size_t witnessed_launches() const {
    return std::ranges::count(first(format::Source::witness).timeline.calls,
                              CallKind::kernel_launch, &HostCall::kind);
  }

  [[nodiscard]] std::size_t recorded_kernels() const {
    return first(format::Source::recorder).timeline.operations.size();
  }

  [[nodiscard]] format::FileHeader witness_header() const {
    const std::string pid = std::to_string(first(format::Source::witness).pid);
    return load_prefix<format::FileHeader>(read("traces/witness-" + pid + format::file_extension))
        .value();
  }

  [[nodiscard]] std::string reported_warnings() const {
    return ask({"report", "traces"})["warnings"].dump();
  }
};

}  // namespace cuperturb::testing
