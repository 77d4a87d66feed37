#include "analysis/digest/printed_metrics.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>
#include <fstream>
#include <regex>

#include "analysis/statistics/decision.hpp"
#include "analysis/storage/experiment_folder.hpp"

namespace cuperturb {
namespace {

// std::regex recurses once for each character, so a longer line could exhaust the stack.
constexpr std::size_t longest_line = 4096;

std::regex compile(const Metric& metric) {
  std::regex pattern;
  try {
    pattern.assign(metric.pattern);
  } catch (const std::regex_error& problem) {
    throw InputError(fmt::format("metric '{}': '{}' is not a regular expression: {}", metric.name,
                                 metric.pattern, problem.what()));
  }
  if (pattern.mark_count() == 0) {
    throw InputError(fmt::format(
        "metric '{}': put the number in parentheses, as in 'took ([0-9.]+)'", metric.name));
  }
  return pattern;
}

std::optional<double> parse_number(std::string text) {
  static const std::regex with_thousands(R"([1-9]\d{0,2}(,\d{3})+(\.\d*)?)");
  boost::trim(text);
  if (text.starts_with('+')) {
    text.erase(0, 1);
  }
  if (std::regex_match(text, with_thousands)) {
    std::erase(text, ',');
  }
  std::replace(text.begin(), text.end(), ',', '.');
  double value = 0;
  const bool parsed =
      std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc{};
  return parsed && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void collect_matches(const std::filesystem::path& file, const std::regex& pattern,
                     std::vector<double>& series) {
  std::ifstream stream(file, std::ios::binary);
  for (std::string line; std::getline(stream, line);) {
    // A progress bar redraws itself after a carriage return.
    for (std::size_t begin = 0; begin < line.size();) {
      const std::size_t end = std::min({line.find('\r', begin), line.size(), begin + longest_line});
      for (std::cregex_iterator match(&line[begin], &line[end], pattern), none; match != none;
           ++match) {
        if (const auto value = parse_number(match->str(1))) {
          series.push_back(*value);
        }
      }
      begin = line[end] == '\r' ? end + 1 : end;
    }
  }
}

}  // namespace

Metric parse_metric(const std::string& text) {
  static const std::regex form("([^=:]+)(:higher|:lower)?");
  const std::size_t equals = text.find('=');
  const std::string head = text.substr(0, std::min(equals, longest_line));
  std::smatch parts;
  if (equals == std::string::npos || !std::regex_match(head, parts, form)) {
    throw InputError(fmt::format("metric '{}' is not NAME=REGEX or NAME:higher=REGEX", text));
  }
  Metric metric{parts.str(1), text.substr(equals + 1), parts.str(2) == ":higher"};
  compile(metric);
  return metric;
}

std::vector<std::optional<double>> read_metrics(const std::filesystem::path& run_folder,
                                                std::span<const Metric> metrics) {
  std::vector<std::optional<double>> values;
  for (const Metric& metric : metrics) {
    const std::regex pattern = compile(metric);
    std::vector<double> series;
    collect_matches(run_folder / stdout_file_name, pattern, series);
    collect_matches(run_folder / stderr_file_name, pattern, series);
    values.push_back(series.empty() ? std::nullopt : std::optional(median(series)));
  }
  return values;
}

}  // namespace cuperturb
