#include "tests/support/command.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <utility>

#include "analysis/read/file_content.hpp"

namespace cuperturb::testing {
namespace {

void redirect(int descriptor, const std::filesystem::path& file, int flags) {
  dup2(open(file.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR), descriptor);
}

}  // namespace

RunningCommand::RunningCommand(const std::vector<std::string>& command, const Variables& variables)
    : child_(fork()) {
  if (child_ < 0) {
    throw std::system_error(errno, std::generic_category(), "fork");
  }
  if (child_ == 0) {
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, output_ / "out", O_WRONLY | O_CREAT);
    redirect(STDERR_FILENO, output_ / "err", O_WRONLY | O_CREAT);
    for (const auto& [name, value] : variables) {
      setenv(name.c_str(), value.c_str(), 1);
    }
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command) {
      arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);
    execvp(arguments.front(), arguments.data());
    _exit(127);
  }
}

RunningCommand::~RunningCommand() {
  if (child_ > 0) {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }
}

void RunningCommand::send(int signal) const {
  if (child_ > 0) {
    kill(child_, signal);
  }
}

CommandResult RunningCommand::wait() {
  int status = 0;
  waitpid(std::exchange(child_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(output_ / "out"), read_file(output_ / "err")};
}

CommandResult run_command(const std::vector<std::string>& command, const Variables& variables) {
  return RunningCommand(command, variables).wait();
}

void write_file(const std::filesystem::path& file, const std::string& content) {
  std::ofstream stream(file, std::ios::binary);
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  stream << content;
}

}  // namespace cuperturb::testing
