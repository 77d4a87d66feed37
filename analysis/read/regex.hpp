// Regular expressions in ECMAScript's syntax, over bytes. A text may be of any length.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace cuperturb {

/// The whole match and then its first nine groups, as parts of the text. Empty if there was no
/// match.
using Match = std::vector<std::string_view>;

/// Threads may share one. A search throws InputError if the pattern backtracks without end.
class Regex {
 public:
  /// Throws InputError if the pattern is malformed. `origin` begins every message, as "--ready".
  explicit Regex(std::string_view pattern, std::string_view origin = "a built-in pattern");

  [[nodiscard]] std::size_t group_count() const;
  [[nodiscard]] Match search(std::string_view text, std::size_t from = 0) const;
  [[nodiscard]] bool is_in(std::string_view text) const { return !search(text).empty(); }
  [[nodiscard]] std::vector<Match> all_in(std::string_view text) const;
  /// Every match gives way to `literal`.
  [[nodiscard]] std::string replace(std::string_view text, std::string_view literal) const;

 private:
  std::string name_;
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace cuperturb
