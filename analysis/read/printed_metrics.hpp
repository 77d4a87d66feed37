// Figures that the program prints about itself.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// From "NAME=REGEX", "NAME:higher=REGEX" or "NAME:lower=REGEX". Throws InputError.
Metric parse_metric(const std::string& text);

/// For each metric, its matches in the order printed: standard output, standard error, and then
/// those of the --load command. Throws InputError if a pattern backtracks without end.
std::vector<std::vector<double>> read_metrics(const std::filesystem::path& run_folder,
                                              std::span<const Metric> metrics);

/// A line of a program's output as a terminal shows it.
[[nodiscard]] std::string without_colours(std::string_view line);

}  // namespace cuperturb
