// Turns an experiment's hooks into instructions for the supervisor.
#pragma once

#include <filesystem>
#include <functional>

#include "analysis/model/experiment.hpp"
#include "tool/supervise/supervisor.hpp"

namespace cuperturb {

/// For a run of `arm` that writes into `folder`. It refers to `experiment`, and sets no timeout.
RunOptions run_options_for(const Experiment& experiment, const Arm& arm,
                           const std::filesystem::path& folder);

/// Gives the moment at which the program began, which under a profiler can be long after the run.
std::function<std::optional<Nanoseconds>(const ProcessTree&)> program_start_watch(
    const Experiment& experiment, const Arm& arm, const std::filesystem::path& folder);

/// Adds the --load client, if there is one.
void add_load_client(RunOptions& options, const Hooks& hooks, const std::filesystem::path& folder);

/// Runs the --prepare command, if there is one. Throws InputError if it fails, or Interrupted.
void prepare_run(const Hooks& hooks, const std::filesystem::path& folder, SignalWatch& signals,
                 const std::function<void()>& on_sample);

}  // namespace cuperturb
