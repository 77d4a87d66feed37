// Text as editors, Windows shells, web pages, forums and spreadsheets leave it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/read/input.hpp"

namespace cuperturb {

inline constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";

/// iconv's name for the UTF-16 that begins so, with a byte-order mark or with ASCII. Otherwise
/// null.
[[nodiscard]] const char* utf16_encoding(std::string_view first_bytes);

/// Converts all but a last character that is not whole yet, which stays in `bytes`.
[[nodiscard]] std::string take_as_utf8(std::string& bytes, const char* encoding);

/// The same text in UTF-8, without a byte-order mark. Anything but UTF-16 is otherwise left as it
/// is. The bytes may be the beginning of a file: a character cut in two is dropped.
[[nodiscard]] std::string decoded_text(std::string bytes);

struct TextLine {
  std::size_t number = 0;  ///< From 1.
  /// Trimmed, without colour codes, and with plain spaces for non-breaking ones.
  std::string_view text;
  bool is_ended = true;  ///< A line break follows, so it was not cut off.
};

/// Visits the lines of decoded text that are not blank. They may end in LF, CRLF or CR.
void for_each_line(std::string_view text, const std::function<void(const TextLine&)>& visit);

/// Without spaces and tabs at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

inline constexpr std::size_t largest_pasted_text = 256 * mebibyte;
inline constexpr std::size_t longest_pasted_line = mebibyte;

/// Anything may stand around a log, so only a binary file is ruled out by its beginning.
[[nodiscard]] inline bool may_be_pasted(std::string_view first_bytes) {
  return first_bytes.find('\0') >= first_bytes.size() / 2;
}

/// Like for_each_line(), without the marks that forums and mail put around a quotation. Lines past
/// the limit are passed over, since the text may be of some other kind; the number of the first is
/// returned, for refuse_long_line(). Takes nothing from the input.
std::optional<std::size_t> for_each_pasted_line(Input& input,
                                                const std::function<void(const TextLine&)>& visit);

/// Throws InputError if there was such a line.
void refuse_long_line(std::optional<std::size_t> line, const std::string& origin);

struct WrittenNumber {
  double value = 0;
  char decimal_mark = '\0';  ///< Zero if it has none.
  std::size_t decimals = 0;
};

/// A number without a sign, with a decimal point or comma. Digits may be grouped by spaces, by
/// apostrophes, or by the other mark if both are there; a single mark is the decimal one.
[[nodiscard]] std::optional<WrittenNumber> written_number(std::string_view text);

[[nodiscard]] constexpr bool is_digit(char character) {
  return '0' <= character && character <= '9';
}

[[nodiscard]] std::string lower_case(std::string_view text);

}  // namespace cuperturb
