#pragma once

#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace cuperturb {

/// Removes the digits from the beginning of `text`, and returns them.
inline std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') {
    ++count;
  }
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

inline bool take_character(std::string_view& text, char character) {
  const bool is_there = text.starts_with(character);
  text.remove_prefix(is_there ? 1 : 0);
  return is_there;
}

/// The JSON number at the beginning of `text`, times ten to the power of `places`, and rounded.
/// It comes from the digits: microseconds since 1970 are a quarter apart as doubles. Empty if there
/// is no number, or if the result is out of range.
[[nodiscard]] inline std::optional<std::int64_t> scaled_decimal(std::string_view text, int places) {
  const bool is_negative = take_character(text, '-');
  const std::string_view whole = take_digits(text);
  const std::string_view fraction = take_character(text, '.') ? take_digits(text) : "";
  std::int16_t exponent = 0;
  if (take_character(text, 'e') || take_character(text, 'E')) {
    take_character(text, '+');
    if (std::from_chars(text.data(), text.data() + text.size(), exponent).ec != std::errc()) {
      return std::nullopt;
    }
  }
  if (whole.empty()) {
    return std::nullopt;
  }

  const auto digit = [&](std::size_t index) {
    if (index < whole.size()) {
      return whole[index] - '0';
    }
    return index - whole.size() < fraction.size() ? fraction[index - whole.size()] - '0' : 0;
  };
  const std::ptrdiff_t digits_kept = std::ssize(whole) + exponent + places;
  std::int64_t value = 0;
  for (std::ptrdiff_t index = 0; index < digits_kept; ++index) {
    if (value >= std::numeric_limits<std::int64_t>::max() / 10) {
      return std::nullopt;
    }
    value = value * 10 + digit(index);
  }
  value += digits_kept >= 0 && digit(digits_kept) >= 5 ? 1 : 0;
  return is_negative ? -value : value;
}

}  // namespace cuperturb
