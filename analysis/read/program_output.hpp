// What a program printed, and the figures in it.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "analysis/model/run.hpp"
#include "cuperturb/analyze.hpp"

namespace cuperturb {

/// Of each file of output, half from either end.
inline constexpr std::size_t most_output_bytes = std::size_t{4} << 20U;
/// Stands where the rest was.
inline constexpr std::string_view output_cut_mark = "\n[cuperturb left out the middle]\n";

Output read_output(const std::filesystem::path& run_folder);

/// From "NAME=REGEX", "NAME:higher=REGEX" or "NAME:lower=REGEX". Throws InputError.
Metric parse_metric(const std::string& text);

struct PrintedFigures {
  /// In the order printed: standard output, standard error, and then those of the --load command.
  std::vector<double> values;
  bool is_partial = false;  ///< They are from output that was cut.
};

/// Throws InputError if the pattern backtracks without end.
PrintedFigures read_metric(const std::filesystem::path& run_folder, const Metric& metric);

/// What read_metric() falls back on once the run's output is cut.
std::string printed_document(const std::filesystem::path& run_folder,
                             std::span<const Metric> metrics);

/// A line of a program's output without its colours, and with no more than 64 of one character in
/// a row: a pattern would try a row of progress dots from each of them.
[[nodiscard]] std::string plain_line(std::string_view line);

}  // namespace cuperturb
