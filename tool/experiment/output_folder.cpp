#include "tool/experiment/output_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <fstream>

#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

namespace fs = std::filesystem;

InputError unwritable(const fs::path& path, const std::string& reason) {
  return InputError{fmt::format("cannot write to {}: {}", path.string(), reason)};
}

/// Returns false if the folder was there already.
bool create_folder(const fs::path& folder) {
  std::error_code error;
  const bool created = fs::create_directories(folder, error);
  if (error) {
    throw unwritable(folder, error.message());
  }
  return created;
}

fs::path new_dated_folder() {
  const std::string dated = "cuperturb-out/" + utc_now("%Y-%m-%dT%H%M%S");
  create_folder("cuperturb-out");
  if (const fs::path ignored = "cuperturb-out/.gitignore"; !fs::exists(ignored)) {
    std::ofstream(ignored) << "*\n";
  }
  fs::path folder = dated;
  for (int attempt = 2; !create_folder(folder); ++attempt) {
    folder = fmt::format("{}-{}", dated, attempt);
  }
  return folder;
}

}  // namespace

void require_writable_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) && !fs::is_directory(folder, error)) {
    throw InputError(fmt::format("{} exists and is not a folder", folder.string()));
  }
  create_folder(folder);
  if (access(folder.c_str(), R_OK | W_OK | X_OK) != 0) {
    throw unwritable(folder, std::strerror(errno));
  }
}

fs::path kept_private(fs::path folder) {
  // Only its owner can, and some file systems have no permissions.
  std::error_code ignored;
  fs::permissions(folder, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                  ignored);
  return folder;
}

fs::path claim_output_folder(const std::optional<fs::path>& requested) {
  if (!requested) {
    return kept_private(new_dated_folder());
  }
  require_writable_folder(*requested);
  if (!fs::is_empty(*requested)) {
    throw InputError(
        fmt::format("{} is not empty, and results are never overwritten; name another "
                    "folder with -o",
                    requested->string()));
  }
  return kept_private(*requested);
}

void create_new_folder(const fs::path& folder) {
  if (!create_folder(folder)) {
    throw InputError(
        fmt::format("{} already exists; is another cuperturb writing there?", folder.string()));
  }
  kept_private(folder);
}

void save_file(const fs::path& file, const std::string& content) {
  const fs::path unfinished = fs::path(file) += ".part";
  std::ofstream stream(unfinished, std::ios::binary);
  stream << content;
  stream.close();
  if (!stream || std::rename(unfinished.c_str(), file.c_str()) != 0) {
    throw unwritable(file, std::strerror(errno));
  }
}

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace cuperturb
