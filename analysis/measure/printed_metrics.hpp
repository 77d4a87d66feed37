// Figures that the program prints about itself.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// From "NAME=REGEX", "NAME:higher=REGEX" or "NAME:lower=REGEX". Throws InputError.
Metric parse_metric(const std::string& text);

/// For each metric, the median of its matches in a run's output; absent if there is none.
std::vector<std::optional<double>> read_metrics(const std::filesystem::path& run_folder,
                                                std::span<const Metric> metrics);

}  // namespace cuperturb
