// Starting real programs from tests.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace cuperturb::testing {

/// A new folder that is removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

struct CommandResult {
  int status = 0;  ///< As a shell gives it: 128 plus the number of a fatal signal.
  std::string out;
  std::string err;
};

using Variables = std::map<std::string, std::string>;

/// Runs `command` to its end, with `variables` added to the environment.
CommandResult run_command(const std::vector<std::string>& command, const Variables& variables = {});

void write_file(const std::filesystem::path& file, const std::string& content);

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace cuperturb::testing
