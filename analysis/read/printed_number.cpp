#include "analysis/read/printed_number.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>
#include <charconv>
#include <cmath>

namespace cuperturb {
namespace {

// What the commas of a number may be.
const Regex thousands_form(R"(^[-+]?[1-9]\d{0,2}(,\d{3})+(?!\d))");
const Regex decimal_comma_form(R"(^[-+]?\d+(\.\d{3})*,\d)");

/// A unit may follow. More digits, as in 1:23.4, mean that only part of the figure was understood.
std::optional<double> printed_number(std::string text, bool decimal_comma) {
  static const Regex fortran_exponent(R"((?<=\d)[dD](?=[-+]\d))");
  static const Regex more_digits(R"(^(\S*\d| \d{3}\b))");
  static const Regex multiple(R"(^[kKMG](?![\w/]))");
  static const Regex group_mark(R"((?<=\d)(['_]|\xC2\xA0|\xE2\x80[\x89\xAF])(?=\d{3}(?!\d)))");
  text = group_mark.replace(text, "");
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
  if (const Match prefix = multiple.search(rest); !prefix.empty()) {
    value *= std::pow(1000.0, prefix[0] == "G" ? 3 : prefix[0] == "M" ? 2 : 1);
  }
  return parsed && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string whole_figure(std::string_view line, const Match& match) {
  constexpr std::size_t longest_number = 48;
  static const Regex candidate(
      R"(((?<![\w.)\]-])-)?\.?\d(\d|([.,:'_]|\xC2\xA0|\xE2\x80[\x89\xAF])(?=\d))*([eEdD][-+]?\d+|[kKMG](?![\w/]))?)");
  static const Regex one_number(
      R"(^-?([1-9]\d{0,2}(([,'_]|\xC2\xA0|\xE2\x80[\x89\xAF])\d{3})+([.,]\d+)?|\d*([.,]\d+)?|\d{1,3}(\.\d{3})+,\d+)([eEdD][-+]?\d+|[kKMG])?$)");
  static const Regex clock_time(R"(^\d+(:\d\d)+(\.\d+)?$)");
  const std::string_view group = match[1];
  if (group.empty()) {
    return "";
  }
  // What the pattern matched beside its group is no part of the number.
  const auto begin = static_cast<std::size_t>(group.data() - line.data());
  const std::size_t end = begin + group.size();
  const std::size_t from =
      group.data() == match[0].data() ? begin - std::min(begin, longest_number) : begin;
  const std::size_t to = group.end() == match[0].end() ? end + longest_number : end;
  for (const Match& each : candidate.all_in(line.substr(from, to - from))) {
    const std::string_view number = each[0];
    const auto first = static_cast<std::size_t>(number.data() - line.data());
    if (first > begin + 1 || first + number.size() <= begin || number.size() <= group.size()) {
      continue;
    }
    // The 0 of "rank0:12.5" is a part of the word.
    const bool ends_a_word =
        first > 0 && std::isalpha(static_cast<unsigned char>(line[first - 1])) != 0;
    if (one_number.is_in(number) && !(ends_a_word && first < begin)) {
      return std::string(number);
    }
    if (clock_time.is_in(number) && !ends_a_word) {
      return "";
    }
  }
  return boost::trim_copy(std::string(group));
}

std::vector<double> printed_numbers(const std::vector<std::string>& figures) {
  const bool decimal_comma = std::ranges::any_of(figures, [](const std::string& figure) {
    return decimal_comma_form.is_in(figure) && !thousands_form.is_in(figure);
  });
  std::vector<double> values;
  for (const std::string& figure : figures) {
    if (const auto value = printed_number(figure, decimal_comma)) {
      values.push_back(*value);
    }
  }
  return values;
}

}  // namespace cuperturb
