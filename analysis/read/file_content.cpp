#include "analysis/read/file_content.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "analysis/read/native/large_buffers.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {

std::string read_file(const std::filesystem::path& file, std::size_t limit) {
  const auto failure = [&file] {
    return InputError("cannot read " + file.string() + ": " +
                      std::generic_category().message(errno));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rbe"),
                                                               &std::fclose);
  if (!stream) {
    throw failure();
  }
  constexpr std::size_t step = 64 * std::size_t{1024};
  std::string content;
  std::error_code has_no_size;
  if (const auto size = std::filesystem::file_size(file, has_no_size); !has_no_size) {
    reserve_large(content, std::min<std::size_t>(size + step, limit));
  }
  while (content.size() < limit && std::feof(stream.get()) == 0) {
    const std::size_t filled = content.size();
    const std::size_t wanted = std::min(step, limit - filled);
    content.resize(filled + wanted);
    content.resize(filled + std::fread(&content[filled], 1, wanted, stream.get()));
    if (std::ferror(stream.get()) != 0) {
      throw failure();
    }
  }
  return content;
}

}  // namespace cuperturb
