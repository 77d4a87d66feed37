// Turns what cuperturb stored into a report. Needs no GPU, starts no process, prints nothing.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cuperturb/error.hpp"
#include "cuperturb/report.hpp"

namespace cuperturb {

/// A figure that the program prints: the first group of `pattern`, an ECMAScript regex.
struct Metric {
  std::string name;
  std::string pattern;
  bool higher_is_better = false;
};

enum class ViewDetail {
  none,
  overview,  ///< Of a bounded size, whatever the run's.
  complete,  ///< Every piece of work.
};

/// Exports an .nsys-rep file to SQLite, and calls `read` with the export while that exists. Returns
/// false if nsys is not installed; throws InputError if it fails.
using NsysExporter =
    std::function<bool(const std::filesystem::path& report,
                       const std::function<void(const std::filesystem::path&)>& read)>;

struct AnalysisOptions {
  std::optional<double> threshold_percent{};  ///< Replaces the experiment's own.
  std::vector<Metric> metrics{};              ///< Added to the experiment's own.
  std::optional<std::string> workload{};      ///< Of a suite: report on this one alone, in full.
  std::optional<int> rank{};                  ///< The same for an experiment under a launcher.
  ViewDetail views = ViewDetail::none;
  NsysExporter export_nsys{};  ///< Without it, a .nsys-rep file is refused.
  /// Of a driver trial: report on the profilers under the driver of this name, or "installed".
  std::optional<std::string> driver{};
  std::optional<std::filesystem::path> policy{};  ///< For a driver trial, as in CompareOptions.
};

/// `path` is a suite result, an experiment, a fleet of driver trials, a trace, or a folder of
/// traces. Throws InputError.
Report analyze(const std::filesystem::path& path, const AnalysisOptions& options = {});

}  // namespace cuperturb
