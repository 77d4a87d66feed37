// Tells what a file is from its first bytes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace cuperturb {

inline constexpr std::size_t bytes_to_tell_a_file = 64 * std::size_t{1024};

[[nodiscard]] bool is_nsys_report(std::string_view first_bytes);

/// What to tell about a binary format that is known but not read, as "is a zip archive; ...".
[[nodiscard]] std::optional<std::string> about_foreign_format(std::string_view first_bytes);

/// Pasted text can begin with a bracket too, as in "[user@host]$".
[[nodiscard]] bool is_json(std::string_view first_text);

/// The same, for what no reader has taken.
[[nodiscard]] std::string about_unknown_content(std::string_view first_text);

}  // namespace cuperturb
