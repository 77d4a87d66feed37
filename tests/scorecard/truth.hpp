// What really happened, by the workloads' own clocks. The analyzer never reads these figures.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "cuperturb/report.hpp"

namespace cuperturb::testing {

/// The medians, over an arm's runs, of what one workload printed.
using Figures = std::map<std::string, double>;

/// Of the baseline, if `profiler` is absent.
Figures printed_figures(const std::filesystem::path& experiment, const std::string& workload,
                        const std::optional<std::string>& profiler);

struct Truth {
  /// A kind is left out where the figures cannot tell, or the effect is neither clear nor nil.
  std::map<FindingKind, bool> is_present;
  double slowdown = 1;  ///< Of all timed bursts.
  /// In the phases where kernels overlap without the profiler, if there are any.
  std::optional<double> baseline_at_once;
  std::optional<double> profiled_at_once;

  [[nodiscard]] bool is_innocent() const;
};

Truth truth_from(const Figures& baseline, const Figures& profiled);

}  // namespace cuperturb::testing
