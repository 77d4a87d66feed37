#include "tool/supervise/ready_watch.hpp"

#include <fstream>
#include <utility>

#include "analysis/read/program_output.hpp"
#include "analysis/read/stored/documents.hpp"

namespace cuperturb {

bool ReadyWatch::finds_match_in(const std::filesystem::path& folder) {
  return finds_match_in_file(folder / stdout_file_name) ||
         finds_match_in_file(folder / stderr_file_name);
}

bool ReadyWatch::finds_match_in_file(const std::filesystem::path& file) {
  const auto matches = [this](const std::string& text) {
    return !text.empty() && pattern_.is_in(plain_line(text));
  };
  auto& [offset, line] = positions_[file];
  const std::streamoff offset_before = offset;
  std::error_code ignored;
  // No further than its present end, or a fast writer would keep us here.
  const auto size = static_cast<std::streamoff>(std::filesystem::file_size(file, ignored));
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(offset);
  for (char letter = 0; offset < size && stream.get(letter);) {
    ++offset;
    if (letter != '\n' && letter != '\r') {
      line += letter;
    } else if (matches(std::exchange(line, {}))) {
      return true;
    }
  }
  const bool is_ready = offset != offset_before && matches(line);
  // A line that never ends would be searched from its start again and again.
  constexpr std::size_t longest_kept = 4096;
  line.erase(0, line.size() - std::min(line.size(), longest_kept));
  return is_ready;
}

}  // namespace cuperturb
