#pragma once

#include <string>
#include <vector>

namespace cuperturb {

/// Splits `text` at blanks, honouring quotes and backslashes as a POSIX shell does, and expanding
/// nothing. (Boost's split_unix lets one kind of quote close the other.) Throws InputError.
std::vector<std::string> split_shell_words(const std::string& text);

/// NAME=VALUE
[[nodiscard]] bool is_assignment(const std::string& word);

}  // namespace cuperturb
