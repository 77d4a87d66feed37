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

  /// Within 3% for the span, and 5% for the others.
  [[nodiscard]] bool is_on_target() const;
};

/// One workload under one profiler. The figures are medians over the rounds.
struct RebuiltCell {
  std::string workload;
  std::string profiler;
  bool is_paired = false;  ///< Else it was refused as other work, and has no figures.
  Misses profiled{};
  Misses rebuilt{};
  double wait_error = 0;

  [[nodiscard]] bool is_trusted() const;
};

/// Of an experiment on workloads, for the profilers that are the recorder.
std::vector<RebuiltCell> rebuilt_cells(const std::filesystem::path& experiment);

}  // namespace cuperturb::testing
