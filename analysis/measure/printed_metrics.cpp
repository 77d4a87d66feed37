#include "analysis/measure/printed_metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>
#include <fstream>
#include <regex>

#include "analysis/read/stored/experiment_folder.hpp"
#include "analysis/stats/decision.hpp"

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

bool may_have_thousands(const std::string& text) {
  static const std::regex form(R"(^[-+]?[1-9]\d{0,2}(,\d{3})+(?!\d))");
  return std::regex_search(text, form);
}

bool may_have_decimal_comma(const std::string& text) {
  static const std::regex form(R"(^[-+]?\d+(\.\d{3})*,\d)");
  return std::regex_search(text, form);
}

bool proves_decimal_comma(const std::string& text) {
  return may_have_decimal_comma(text) && !may_have_thousands(text);
}

/// A unit may follow. More digits, as in 1:23.4, mean that only part of the figure was understood.
std::optional<double> parse_number(std::string text, bool decimal_comma) {
  static const std::regex fortran_exponent(R"((\d)[dD]([-+]\d))");
  static const std::regex more_digits(R"(^(\S*\d| \d{3}\b))");
  if (text.starts_with('+')) {
    text.erase(0, 1);
  }
  if (decimal_comma && may_have_decimal_comma(text)) {
    std::erase(text, '.');
    std::replace(text.begin(), text.end(), ',', '.');
  } else if (may_have_thousands(text)) {
    std::erase(text, ',');
  }
  text = std::regex_replace(text, fortran_exponent, "$1e$2");
  double value = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool parsed = error == std::errc{} && !std::regex_search(rest, more_digits);
  return parsed && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Searches a long line in windows that overlap by half, so that no number is cut in two.
void search_line(const std::string& line, const std::regex& pattern,
                 std::vector<std::string>& matches) {
  namespace flags = std::regex_constants;
  for (auto begin = line.begin(); begin != line.end();) {
    const bool is_last = static_cast<std::size_t>(line.end() - begin) <= longest_line;
    const auto end = is_last ? line.end() : begin + longest_line;
    const auto half = is_last ? end : begin + longest_line / 2;
    const auto edges = (begin == line.begin() ? flags::match_default : flags::match_not_bol) |
                       (is_last ? flags::match_default : flags::match_not_eol);
    auto next = half;
    for (std::sregex_iterator match(begin, end, pattern, edges), none;
         match != none && (*match)[0].first < half; ++match) {
      matches.push_back(boost::trim_copy(match->str(1)));
      next = std::max(next, (*match)[0].second);
    }
    begin = next;
  }
}

void collect_matches(const std::filesystem::path& file, const std::regex& pattern,
                     std::vector<std::string>& matches) {
  static const std::regex invisible("^\xEF\xBB\xBF|\x1B\\[[0-9;]{0,32}[mK]");
  std::ifstream stream(file, std::ios::binary);
  for (std::string line; std::getline(stream, line);) {
    if (line.find_first_of("\xEF\x1B") != std::string::npos) {
      line = std::regex_replace(line, invisible, "");
    }
    // A progress bar redraws itself after a carriage return.
    for (std::size_t begin = 0; begin < line.size();) {
      const std::size_t end = std::min(line.find('\r', begin), line.size());
      search_line(line.substr(begin, end - begin), pattern, matches);
      begin = end + 1;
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
    std::vector<std::string> matches;
    for (const auto& folder : {run_folder, run_folder / load_client_folder_name}) {
      collect_matches(folder / stdout_file_name, pattern, matches);
      collect_matches(folder / stderr_file_name, pattern, matches);
    }
    const bool decimal_comma = std::any_of(matches.begin(), matches.end(), proves_decimal_comma);
    std::vector<double> series;
    for (const std::string& match : matches) {
      if (const auto value = parse_number(match, decimal_comma)) {
        series.push_back(*value);
      }
    }
    values.push_back(series.empty() ? std::nullopt : std::optional(median(series)));
  }
  return values;
}

}  // namespace cuperturb
