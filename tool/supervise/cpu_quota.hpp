// The limit that a cgroup puts on this process's CPU time, and so on that of its runs.
#pragma once

#include <filesystem>
#include <optional>
#include "analysis/model/supervision.hpp"

namespace cuperturb {

/// With the throttling so far. It is read from the /proc and /sys under `root`.
std::optional<CpuQuota> read_cpu_quota(const std::filesystem::path& root = "/");

}  // namespace cuperturb
