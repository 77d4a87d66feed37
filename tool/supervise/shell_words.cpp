#include "tool/supervise/shell_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string_view>

#include "cuperturb/error.hpp"

namespace cuperturb {

std::vector<std::string> split_shell_words(const std::string& text) {
  constexpr std::string_view blanks = " \t\n";
  constexpr std::string_view escapable_in_double_quotes = "\"\\$`\n";
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    const bool escapes =
        next == '\\' && quote != '\'' && at + 1 < text.size() &&
        (quote == 0 || escapable_in_double_quotes.find(text[at + 1]) != std::string_view::npos);
    if (escapes && text[at + 1] == '\n') {
      ++at;
      continue;
    }
    if (quote == 0 && blanks.find(next) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!in_word) {
      words.emplace_back();
      in_word = true;
    }
    if (escapes) {
      words.back() += text[++at];
    } else if (quote == 0 && (next == '\'' || next == '"')) {
      quote = next;
    } else if (next == quote) {
      quote = 0;
    } else {
      words.back() += next;
    }
  }
  if (quote != 0) {
    throw InputError(fmt::format("a {} quote is never closed in: {}", quote, text));
  }
  return words;
}

bool is_assignment(const std::string& word) {
  const auto name_end = std::find_if(word.begin(), word.end(), [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '_';
  });
  return name_end != word.begin() && name_end != word.end() && *name_end == '=';
}

}  // namespace cuperturb
