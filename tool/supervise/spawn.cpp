#include "tool/supervise/spawn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include <sys/ioctl.h>
#include "analysis/read/stored/documents.hpp"
#include "cuperturb/error.hpp"

namespace cuperturb {
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() { close(number_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

int open_or_throw(const std::filesystem::path& file, int flags) {
  constexpr mode_t read_write = 0600;
  const int descriptor = open(file.c_str(), flags | O_CLOEXEC, read_write);
  if (descriptor < 0) {
    throw InputError(fmt::format("cannot open {}: {}", file.string(), std::strerror(errno)));
  }
  return descriptor;
}

struct Redirections {
  explicit Redirections(const Launch& launch)
      : in(open_input(launch)),
        out(open_or_throw(*launch.output_folder / stdout_file_name, O_WRONLY | O_CREAT | O_EXCL)),
        err(open_or_throw(*launch.output_folder / stderr_file_name, O_WRONLY | O_CREAT | O_EXCL)) {}

  static int open_input(const Launch& launch) {
    struct stat input {};
    const bool is_a_file = fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);
    return open_or_throw(launch.input.value_or(is_a_file ? "/proc/self/fd/0" : "/dev/null"),
                         O_RDONLY);
  }

  Descriptor in;
  Descriptor out;
  Descriptor err;
};

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) {
    pointers.push_back(const_cast<char*>(word.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

void connect_streams(const Launch& launch, const std::optional<Redirections>& redirections) {
  if (redirections) {
    setpgid(0, 0);
    dup2(launch.keeps_input ? STDIN_FILENO : redirections->in.number(), STDIN_FILENO);
    dup2(redirections->out.number(), STDOUT_FILENO);
    dup2(redirections->err.number(), STDERR_FILENO);
  } else if (launch.stdout_to_stderr) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
}

}  // namespace

Environment own_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const char* const equals = std::strchr(*entry, '=')) {
      environment.emplace(std::string(*entry, equals - *entry), equals + 1);
    }
  }
  return environment;
}

void require_input_file(const std::filesystem::path& file) {
  std::error_code ignored;
  const auto status = std::filesystem::status(file, ignored);
  if (exists(status) && !is_regular_file(status) && !is_character_file(status)) {
    throw InputError(
        fmt::format("the input {} is not a file that each run can read anew", file.string()));
  }
  close(open_or_throw(file, O_RDONLY));
}

void refuse_piped_input() {
  struct stat input {};
  int bytes = 0;
  if (fstat(STDIN_FILENO, &input) == 0 && (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode)) &&
      ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0) {
    throw InputError(
        "standard input is a pipe, which only one run could read. Save it in a file, and give that "
        "with --input FILE or < FILE; or give < /dev/null if the program needs none");
  }
}

pid_t spawn(const Launch& launch, const sigset_t& signal_mask) {
  // The child of a threaded process may not allocate, so everything is made ready first.
  std::vector<std::string> variables;
  for (const auto& [name, value] : launch.environment) {
    variables.push_back(fmt::format("{}={}", name, value));
  }
  const std::vector<char*> arguments = null_terminated(launch.command);
  const std::vector<char*> environment = null_terminated(variables);
  std::optional<Redirections> redirections;
  if (launch.output_folder) {
    redirections.emplace(launch);
  }

  // A successful exec closes the pipe; a failed one sends its errno through it.
  std::array<int, 2> ends{-1, -1};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &signal_mask, nullptr);
    connect_streams(launch, redirections);
    execvpe(arguments.front(), arguments.data(), environment.data());
    const int reason = errno;
    _exit(write(ends[1], &reason, sizeof reason) < 0 ? 126 : 127);
  }
  int reason = errno;
  close(ends[1]);
  const Descriptor answer(ends[0]);
  if (child > 0 && read(answer.number(), &reason, sizeof reason) <= 0) {
    return child;
  }
  if (child > 0) {
    waitpid(child, nullptr, 0);
  }
  // The file was there a moment ago, so what is missing is what it names.
  throw InputError(fmt::format(
      "cannot start '{}': {}", launch.command.front(),
      reason == ENOENT ? "its interpreter or loader does not exist" : std::strerror(reason)));
}

}  // namespace cuperturb
