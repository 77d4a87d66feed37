#include "tool/machine/executable.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

bool can_execute(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::string why_not_executable(const std::string& name) {
  std::error_code ignored;
  if (name.find('/') == std::string::npos) {
    return can_execute(name) ? fmt::format("is not on the PATH; did you mean ./{}?", name)
                             : "is not on the PATH";
  }
  if (std::filesystem::is_directory(name, ignored)) {
    return "is a folder";
  }
  return std::filesystem::exists(name, ignored) ? "is not executable" : "does not exist";
}

}  // namespace

std::optional<std::filesystem::path> find_executable(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return can_execute(name) ? std::optional(name) : std::nullopt;
  }
  const char* const path = std::getenv("PATH");
  std::istringstream folders(std::string(path != nullptr ? path : "/bin:/usr/bin") + ":");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (auto file = std::filesystem::path(folder) / name; can_execute(file)) {
      return file;
    }
  }
  return std::nullopt;
}

void require_executable(const std::string& name, const std::string& what) {
  if (!find_executable(name)) {
    throw InputError(fmt::format("the {} '{}' {}", what, name, why_not_executable(name)));
  }
}

}  // namespace cuperturb
