#include "analysis/read/logs/text.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <optional>
#include <utility>

namespace cuperturb {
namespace {

/// Which byte of a UTF-16 unit is the high one.
std::optional<std::size_t> high_byte_of_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) {
    return 1;
  }
  if (bytes.starts_with("\xFE\xFF")) {
    return 0;
  }
  // Every format read here is mostly ASCII, which leaves a zero in each high byte.
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 256);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t index = 0; index < 2 * units; ++index) {
    zeros.at(index % 2) += bytes[index] == '\0' ? 1 : 0;
  }
  const std::size_t high = zeros[1] > zeros[0] ? 1 : 0;
  const bool is_text = 2 * zeros.at(high) > units && 16 * zeros.at(1 - high) < units;
  return is_text ? std::optional(high) : std::nullopt;
}

std::string utf8_from_utf16(std::string bytes, std::size_t high) {
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t index = 0; index < units.size(); ++index) {
    const auto byte = [&](std::size_t part) {
      return static_cast<unsigned char>(bytes[2 * index + part]);
    };
    units[index] = static_cast<char16_t>(byte(high) * 256 + byte(1 - high));
  }
  std::string().swap(bytes);
  return boost::locale::conv::utf_to_utf<char>(units);
}

/// No-break, figure and narrow spaces; then a zero-width space, and the byte-order mark that
/// joining two files leaves in the middle.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> unseen_characters{
    {{"\xC2\xA0", " "},
     {"\xE2\x80\x87", " "},
     {"\xE2\x80\xAF", " "},
     {"\xE2\x80\x8B", ""},
     {utf8_byte_order_mark, ""}}};

void assign_with_plain_spaces(std::string& plain, std::string_view line) {
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  plain.clear();
  while (!line.empty()) {
    std::pair taken{line.substr(0, 1), line.substr(0, 1)};
    if (line.front() == '\xA0' && (plain.empty() || is_ascii(plain.back()))) {
      taken.second = " ";  // Not part of a UTF-8 character, so Windows-1252's no-break space.
    } else if (line.starts_with("\x1B[")) {
      // A terminal's colour code, as `grep --color` leaves it.
      const std::size_t last = line.find_first_not_of("0123456789;", 2);
      taken = {line.substr(0, std::min(last, line.size()) + 1), ""};
    } else if (!is_ascii(line.front())) {
      for (const auto& character : unseen_characters) {
        taken = line.starts_with(character.first) ? character : taken;
      }
    }
    plain += taken.second;
    line.remove_prefix(taken.first.size());
  }
}

}  // namespace

bool is_utf16(std::string_view first_bytes) {
  return high_byte_of_utf16(first_bytes).has_value();
}

std::string decoded_text(std::string bytes) {
  if (const auto high = high_byte_of_utf16(bytes)) {
    bytes = utf8_from_utf16(std::move(bytes), *high);
  }
  if (bytes.starts_with(utf8_byte_order_mark)) {
    bytes.erase(0, utf8_byte_order_mark.size());
  }
  return bytes;
}

void for_each_line(std::string_view text, const std::function<void(const TextLine&)>& visit) {
  std::string plain;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto length = static_cast<std::size_t>(
        std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }) -
        text.begin());
    assign_with_plain_spaces(plain, text.substr(0, length));
    text.remove_prefix(length);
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

}  // namespace cuperturb
