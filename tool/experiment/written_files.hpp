// What a run wrote outside its folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/model/experiment.hpp"
#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// The names of the files that changed during the run, in the working folder and wherever the
/// words of `profiler` point.
std::vector<std::string> files_written(const Supervision& run, const Profiler& profiler);

/// The user's own files that changed during the run and are named like a profiler's trace: in those
/// places, in `folder`, where `command` points and in the temporary folder, or a little below them.
std::vector<std::filesystem::path> traces_written(const Supervision& run, const Profiler& profiler,
                                                  const std::vector<std::string>& command,
                                                  const std::filesystem::path& folder);

}  // namespace cuperturb
