#include "analysis/read/file_content.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "cuperturb/error.hpp"

namespace cuperturb {

std::string read_file(const std::filesystem::path& file, std::size_t limit) {
  std::ifstream stream(file, std::ios::binary);
  constexpr std::size_t step = 64 * std::size_t{1024};
  std::string content;
  std::error_code has_no_size;
  if (const auto size = std::filesystem::file_size(file, has_no_size); !has_no_size) {
    reserve_large(content, std::min<std::size_t>(size + step, limit));
  }
  while (stream && content.size() < limit) {
    const std::size_t filled = content.size();
    content.resize(filled + std::min(step, limit - filled));
    stream.read(&content[filled], static_cast<std::streamsize>(content.size() - filled));
    content.resize(filled + stream.gcount());
  }
  if (!stream.is_open() || stream.bad()) {
    throw InputError("cannot read " + file.string() + ": " +
                     std::generic_category().message(errno));
  }
  return content;
}

}  // namespace cuperturb
