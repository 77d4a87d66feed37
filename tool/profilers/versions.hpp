#pragma once

#include <filesystem>

#include "analysis/model/experiment.hpp"
#include "tool/supervise/signal_watch.hpp"

namespace cuperturb {

/// "profiler.NAME" for a preset's program. Others are not asked: `--version` may be no option.
Setting ask_version(const Profiler& profiler, SignalWatch& signals);

/// The same for a preset that has left its version in that run's folder.
Setting version_left_in(const std::filesystem::path& run_folder);

}  // namespace cuperturb
