#include "analysis/read/logs/pasted_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

constexpr std::array<std::string_view, 9> opening_marks{
    ">", "&gt;", "`", "[code]", "[codebox]", "[quote]", "<pre>", "<code>", "<p>"};
constexpr std::array<std::string_view, 8> closing_marks{
    "`", "[/code]", "[/codebox]", "[/quote]", "</pre>", "</code>", "</p>", "<br>"};

TextLine without_quotation_marks(TextLine line) {
  for (std::size_t before = 0; before != line.text.size();) {
    before = line.text.size();
    for (const std::string_view mark : opening_marks) {
      if (line.text.starts_with(mark)) {
        line.text = trimmed(line.text.substr(mark.size()));
      }
    }
    for (const std::string_view mark : closing_marks) {
      if (line.text.ends_with(mark)) {
        line.text = trimmed(line.text.substr(0, line.text.size() - mark.size()));
        line.is_ended = true;
      }
    }
  }
  return line;
}

/// Empty unless `whole` is digits, alone or in groups of three.
std::string ungrouped(std::string_view whole, char decimal_mark) {
  const std::size_t first = whole.find_first_not_of("0123456789");
  if (first == std::string_view::npos) {
    return std::string(whole);
  }
  const char separator = whole[first];
  const bool is_other_mark = decimal_mark != '\0' && separator == (decimal_mark == '.' ? ',' : '.');
  if (first == 0 || first > 3 || (whole.size() - first) % 4 != 0 ||
      !(separator == ' ' || separator == '\'' || is_other_mark)) {
    return {};
  }
  std::string digits(whole.substr(0, first));
  for (std::size_t group = first; group < whole.size(); group += 4) {
    if (whole[group] != separator) {
      return {};
    }
    digits += whole.substr(group + 1, 3);
  }
  return digits;
}

}  // namespace

std::optional<std::size_t> for_each_pasted_line(std::string_view text,
                                                const std::function<void(const TextLine&)>& visit) {
  std::optional<std::size_t> long_line;
  for_each_line(text, [&](const TextLine& line) {
    if (line.text.size() > longest_pasted_line) {
      long_line = long_line.value_or(line.number);
    } else if (const TextLine bare = without_quotation_marks(line); !bare.text.empty()) {
      visit(bare);
    }
  });
  return long_line;
}

void refuse_long_line(std::optional<std::size_t> line, const std::string& origin) {
  if (line) {
    throw InputError(fmt::format("{}, line {}: longer than the limit of {} MiB for a line", origin,
                                 *line, longest_pasted_line >> 20U));
  }
}

std::optional<WrittenNumber> written_number(std::string_view text) {
  WrittenNumber number;
  const std::size_t mark = text.find_last_of(".,");
  std::string fraction;
  if (mark != std::string_view::npos) {
    number.decimal_mark = text[mark];
    fraction = "." + std::string(text.substr(mark + 1));
    number.decimals = std::min(fraction.find_first_of("eE"), fraction.size()) - 1;
  }
  const std::string plain = ungrouped(text.substr(0, mark), number.decimal_mark) + fraction;
  if (plain.empty() || !is_digit(plain.front()) || fraction == ".") {
    return std::nullopt;
  }
  const char* const end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, number.value);
  return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = 'A' <= letter && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lower;
}

}  // namespace cuperturb
