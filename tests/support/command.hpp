// Starting real programs from tests.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tool/machine/temporary_folder.hpp"

namespace cuperturb::testing {

using ScratchFolder = TemporaryFolder;

struct CommandResult {
  int status = 0;  ///< As a shell gives it: 128 plus the number of a fatal signal.
  std::string out;
  std::string err;
};

using Variables = std::map<std::string, std::string>;

/// A command that runs beside the test. It is killed if the test does not wait for it.
class RunningCommand {
 public:
  explicit RunningCommand(const std::vector<std::string>& command, const Variables& variables = {});
  ~RunningCommand();
  RunningCommand(const RunningCommand&) = delete;
  RunningCommand& operator=(const RunningCommand&) = delete;

  void send(int signal) const;
  CommandResult wait();

 private:
  ScratchFolder output_;
  pid_t child_;
};

/// Runs `command` to its end, with `variables` added to the environment.
CommandResult run_command(const std::vector<std::string>& command, const Variables& variables = {});

void write_file(const std::filesystem::path& file, const std::string& content);

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace cuperturb::testing
