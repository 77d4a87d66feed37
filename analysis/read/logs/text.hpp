// Text as editors, Windows shells and web pages leave it.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace cuperturb {

inline constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";

/// Whether a file that begins so is UTF-16, with a byte-order mark or without.
[[nodiscard]] bool is_utf16(std::string_view first_bytes);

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
