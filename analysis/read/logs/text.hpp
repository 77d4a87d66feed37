// Text as editors, Windows shells and web pages leave it.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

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

}  // namespace cuperturb
