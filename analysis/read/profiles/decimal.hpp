#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cuperturb {

/// The JSON number at the beginning of `text`, times ten to the power of `places`, and rounded.
/// It comes from the digits: microseconds since 1970 are a quarter apart as doubles. Empty if there
/// is no number, or if the result is out of range.
[[nodiscard]] std::optional<std::int64_t> scaled_decimal(std::string_view text, int places);

}  // namespace cuperturb
