#include "analysis/read/logs/text.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>
#include <cstdint>

#include "analysis/read/regex.hpp"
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

}  // namespace

const char* utf16_encoding(std::string_view first_bytes) {
  static const Regex order(R"(^(\xFF\xFE|[^\0]\0[^\0]\0)|^\xFE\xFF|^\0[^\0]\0[^\0])");
  const Match found = order.search(first_bytes.substr(0, 4));
  if (found.empty()) {
    return nullptr;
  }
  return found[1].empty() ? "UTF-16BE" : "UTF-16LE";
}

std::string take_as_utf8(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8//IGNORE", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError(std::string("this system's iconv cannot convert ") + encoding);
  }
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  // It returns early after a character that it has ignored.
  for (const char* before = nullptr; from != before;) {
    before = from;
    iconv(converter, &from, &unread, &to, &room);
  }
  iconv_close(converter);
  bytes.erase(0, bytes.size() - unread);
  text.resize(text.size() - room);
  return text;
}

std::string decoded_text(std::string bytes) {
  if (const char* encoding = utf16_encoding(bytes)) {
    bytes = take_as_utf8(bytes, encoding);
  }
  bytes.erase(0, bytes.starts_with(utf8_byte_order_mark) ? utf8_byte_order_mark.size() : 0);
  return bytes;
}

void for_each_line(std::string_view text, const std::function<void(const TextLine&)>& visit) {
  // No-break, figure and narrow spaces; the last is Windows-1252's, outside any UTF-8 character.
  static const Regex space(R"(\xC2\xA0|\xE2\x80[\x87\xAF]|(?<![\x80-\xFF])\xA0+)");
  // A terminal's codes, a zero-width space, and the mark that joining two files leaves.
  static const Regex unseen(R"(\x1B\[[0-9;]*.?|\xE2\x80\x8B|\xEF\xBB\xBF)");
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    std::string plain(text.begin(), end);
    if (std::ranges::any_of(plain,
                            [](unsigned char byte) { return byte > '~' || byte == '\x1B'; })) {
      plain = unseen.replace(space.replace(plain, " "), "");
    }
    text = {end, text.end()};
    if (const std::string_view line = trimmed(plain); !line.empty()) {
      visit({number, line, !text.empty()});
    }
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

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

std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

}  // namespace cuperturb
