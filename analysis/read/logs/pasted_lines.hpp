// Lines and numbers of output that was copied from a terminal, a forum or a spreadsheet.
#pragma once

#include <boost/algorithm/string/case_conv.hpp>
#include <cstddef>
#include <functional>
#include <locale>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/read/input.hpp"
#include "analysis/read/logs/text.hpp"

namespace cuperturb {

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

[[nodiscard]] inline std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

}  // namespace cuperturb
