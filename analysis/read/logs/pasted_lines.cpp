#include "analysis/read/logs/pasted_lines.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "analysis/read/regex.hpp"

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

}  // namespace

std::optional<std::size_t> for_each_pasted_line(Input& input,
                                                const std::function<void(const TextLine&)>& visit) {
  const std::string_view text = input.peek(largest_pasted_text + 1);
  if (text.size() > largest_pasted_text) {
    input.refuse(fmt::format("is larger than the limit of {} MiB for a log in text",
                             largest_pasted_text / mebibyte));
  }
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
                                 *line, longest_pasted_line / mebibyte));
  }
}

std::optional<WrittenNumber> written_number(std::string_view text) {
  static const Regex form(
      R"(^(\d+|\d{1,3}(?:([ '])\d{3}(?:\2\d{3})*|(?:\.\d{3})+(?=,)|(?:,\d{3})+(?=\.))))"
      R"((?:([.,])(?!$)((\d*)(?:[eE][-+]?\d+)?))?$)");
  const Match parts = text.empty() ? Match() : form.search(text);
  if (parts.empty()) {
    return std::nullopt;
  }
  std::string plain(parts[1]);
  std::erase_if(plain, [](char character) { return !is_digit(character); });
  plain.append(".").append(parts[4]);
  WrittenNumber number{0, parts[3].empty() ? '\0' : parts[3].front(), parts[5].size()};
  const char* const end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, number.value);
  return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace cuperturb
