// Runs that make an experiment pointless, and the message for each.
#pragma once

#include <filesystem>

#include "analysis/model/sample.hpp"

namespace cuperturb {

/// Whether the profiler ended without executing the program. `unprofiled` is any successful run
/// without a profiler.
[[nodiscard]] bool never_started(const Sample& profiled, const Sample& unprofiled);

InputError program_fails_alone(const Experiment& experiment, const Sample& run,
                               const std::filesystem::path& folder);

InputError preparation_fails(const std::string& command, const Supervision& preparation,
                             const std::filesystem::path& folder);

InputError launcher_starts_no_rank(const Experiment& experiment, const Supervision& launcher,
                                   const std::filesystem::path& folder);

/// The rank whose profiler never started the program, if there is one.
std::optional<int> rank_never_started(const Sample& profiled, const Sample& unprofiled);

InputError profiler_never_starts(const Experiment& experiment, const Sample& run,
                                 const std::filesystem::path& folder);

}  // namespace cuperturb
