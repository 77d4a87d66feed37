#include "tool/supervise/ready_watch.hpp"

#include <fmt/core.h>

#include <fstream>
#include <regex>

#include "analysis/read/stored/experiment_folder.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {

struct ReadyWatch::Pattern {
  std::regex wanted;
  std::regex colour{"\x1B\\[[0-9;]{0,32}[mK]"};

  [[nodiscard]] bool is_in(const std::string& line) const {
    return !line.empty() && std::regex_search(std::regex_replace(line, colour, ""), wanted);
  }
};

ReadyWatch::ReadyWatch(const std::string& pattern) {
  try {
    pattern_ = std::make_shared<Pattern>(Pattern{std::regex(pattern)});
  } catch (const std::regex_error& problem) {
    throw InputError(
        fmt::format("--ready: '{}' is not a regular expression: {}", pattern, problem.what()));
  }
}

bool ReadyWatch::finds_match_in(const std::filesystem::path& folder) {
  return finds_match_in_file(folder / stdout_file_name) ||
         finds_match_in_file(folder / stderr_file_name);
}

bool ReadyWatch::finds_match_in_file(const std::filesystem::path& file) {
  // std::regex recurses once for each character, so a longer line could exhaust the stack.
  constexpr std::size_t longest_piece = 4096;
  auto& [offset, line] = positions_[file];
  const std::streamoff offset_before = offset;
  std::error_code ignored;
  // No further than its present end, or a fast writer would keep us here.
  const auto size = static_cast<std::streamoff>(std::filesystem::file_size(file, ignored));
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(offset);
  for (char letter = 0; offset < size && stream.get(letter);) {
    ++offset;
    const bool ends_line = letter == '\n' || letter == '\r';
    if (!ends_line) {
      line += letter;
    }
    if (ends_line || line.size() == longest_piece) {
      if (pattern_->is_in(line)) {
        return true;
      }
      line.erase(0, ends_line ? line.size() : longest_piece / 2);
    }
  }
  return offset != offset_before && pattern_->is_in(line);
}

}  // namespace cuperturb
