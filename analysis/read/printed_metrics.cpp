// Figures that the program prints about itself.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>

#include "analysis/read/regex.hpp"
#include "analysis/read/stored/documents.hpp"

namespace cuperturb {
namespace {

Regex pattern_of(const Metric& metric) {
  Regex pattern(metric.pattern, fmt::format("metric '{}'", metric.name));
  if (pattern.group_count() == 0) {
    throw InputError(fmt::format(
        "metric '{}': put the number in parentheses, as in 'took ([0-9.]+)'", metric.name));
  }
  return pattern;
}

// What the commas of a number may be.
const Regex thousands_form(R"(^[-+]?[1-9]\d{0,2}(,\d{3})+(?!\d))");
const Regex decimal_comma_form(R"(^[-+]?\d+(\.\d{3})*,\d)");

/// A unit may follow. More digits, as in 1:23.4, mean that only part of the figure was understood.
std::optional<double> printed_number(std::string text, bool decimal_comma) {
  static const Regex fortran_exponent(R"((?<=\d)[dD](?=[-+]\d))");
  static const Regex more_digits(R"(^(\S*\d| \d{3}\b))");
  if (text.starts_with('+')) {
    text.erase(0, 1);
  }
  if (decimal_comma && decimal_comma_form.is_in(text)) {
    std::erase(text, '.');
    std::replace(text.begin(), text.end(), ',', '.');
  } else if (thousands_form.is_in(text)) {
    std::erase(text, ',');
  }
  text = fortran_exponent.replace(text, "e");
  double value = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool parsed = error == std::errc{} && !more_digits.is_in(rest);
  return parsed && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void collect_matches(const std::filesystem::path& file, const Regex& pattern,
                     std::vector<std::string>& matches) {
  static const Regex drawing("[^\r]+");  // A progress bar redraws itself after a carriage return.
  std::ifstream stream(file, std::ios::binary);
  for (std::string line; std::getline(stream, line);) {
    line = without_colours(line);
    for (const Match& drawn : drawing.all_in(line)) {
      for (const Match& match : pattern.all_in(drawn[0])) {
        matches.push_back(boost::trim_copy(std::string(match[1])));
      }
    }
  }
}

}  // namespace

std::string without_colours(std::string_view line) {
  static const Regex invisible(R"(^\xEF\xBB\xBF|\x1B\[[0-9;]*[mK])");
  return invisible.replace(line, "");
}

Metric parse_metric(const std::string& text) {
  static const Regex form("^([^=:]+)(:higher|:lower)?=");
  const Match head = form.search(text);
  if (head.empty()) {
    throw InputError(fmt::format("metric '{}' is not NAME=REGEX or NAME:higher=REGEX", text));
  }
  Metric metric{std::string(head[1]), text.substr(head[0].size()), head[2] == ":higher"};
  pattern_of(metric);
  return metric;
}

std::vector<std::vector<double>> read_metrics(const std::filesystem::path& run_folder,
                                              std::span<const Metric> metrics) {
  std::vector<std::vector<double>> all;
  for (const Metric& metric : metrics) {
    const Regex pattern = pattern_of(metric);
    std::vector<std::string> matches;
    for (const auto& folder : {run_folder, run_folder / load_client_folder_name}) {
      collect_matches(folder / stdout_file_name, pattern, matches);
      collect_matches(folder / stderr_file_name, pattern, matches);
    }
    const bool decimal_comma = std::ranges::any_of(matches, [](const std::string& match) {
      return decimal_comma_form.is_in(match) && !thousands_form.is_in(match);
    });
    std::vector<double>& values = all.emplace_back();
    for (const std::string& match : matches) {
      if (const auto value = printed_number(match, decimal_comma)) {
        values.push_back(*value);
      }
    }
  }
  return all;
}

}  // namespace cuperturb
