#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "analysis/read/regex.hpp"

namespace cuperturb {

/// Looks for a pattern in the output of a program while that is being written.
class ReadyWatch {
 public:
  /// Throws InputError if `pattern` is no regular expression.
  explicit ReadyWatch(const std::string& pattern) : pattern_(pattern, "--ready") {}

  /// Whether what the output files in `folder` have gained completes a match within one line. The
  /// line need not have ended, since a prompt never does. Throws InputError if the pattern
  /// backtracks without end.
  bool finds_match_in(const std::filesystem::path& folder);

 private:
  struct Position {
    std::streamoff offset = 0;
    std::string open_line;
  };

  bool finds_match_in_file(const std::filesystem::path& file);

  Regex pattern_;
  std::map<std::filesystem::path, Position> positions_;
};

}  // namespace cuperturb
