// Holds rebuilt timelines against the clocks of the workloads' own kernels in unprofiled runs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuperturb::testing {

/// Each is a share of the truth, and positive if it is above that.
struct Misses {
  double span = 0;
  double at_once = 0;
  double busy = 0;
  double kernel_time = 0;  ///< It has no target, but explains the last two.
};

enum class Grade {
  on_target,   ///< Within 3% for the span, and 5% for kernels at once and the busy share.
  unclaimed,   ///< Off only where cuperturb says that it may be.
  off_target,  ///< Off in a figure that it claims.
  refused,
  other_work,  ///< It has no figures.
};

/// One workload under one profiler. The figures are medians over the rounds.
struct RebuiltCell {
  std::string workload;
  std::string profiler;
  bool is_paired = false;
  Misses profiled{};
  Misses rebuilt{};
  double wait_error = 0;
  // What cuperturb says in most rounds.
  bool is_trusted = false;
  bool has_whole_graphs = false;
  bool has_short_kernels = false;

  [[nodiscard]] Grade grade() const;
};

/// Of an experiment on workloads, for nsys and the profilers that are the recorder.
std::vector<RebuiltCell> rebuilt_cells(const std::filesystem::path& experiment);

}  // namespace cuperturb::testing
