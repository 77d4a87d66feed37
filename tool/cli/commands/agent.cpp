// cuperturb agent RUN_FOLDER ROLE PROFILER_INDEX [NAME=VALUE]...
// What a launcher starts for each rank. It is not meant to be typed.
#include "tool/experiment/ranks/agent.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "analysis/model/names.hpp"
#include "tool/cli/commands/commands.hpp"
#include "tool/experiment/ranks/launchers.hpp"

namespace cuperturb {
namespace {

/// Passes on the launcher's signals, and its death, and returns the worker's exit status.
int stand_in_for(pid_t worker, pid_t launcher, SignalWatch& signals) {
  int status = 0;
  for (bool told = false; waitpid(worker, &status, WNOHANG) == 0; signals.sleep(second / 2)) {
    if (!told && (signals.interrupted() || getppid() != launcher)) {
      told = kill(worker, SIGTERM) == 0;
    }
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

ExitStatus agent_command(const Arguments& arguments) {
  constexpr std::size_t fixed_arguments = 3;
  const auto role =
      arguments.size() >= fixed_arguments ? role_names.find(arguments[1]) : std::nullopt;
  if (!role) {
    throw InputError("'agent' is what 'cuperturb run --launcher' starts for each rank");
  }
  const Arm arm{*role, parse_rank(arguments[2])};
  for (auto word = arguments.begin() + fixed_arguments; word != arguments.end(); ++word) {
    const std::size_t equals = word->find('=');
    setenv(word->substr(0, equals).c_str(), word->substr(equals + 1).c_str(), 1);
  }

  // Launchers kill a rank's process group without notice. The worker is outside it, and so lives
  // to end the program's processes and to store what it saw.
  SignalWatch signals;
  const pid_t launcher = getppid();
  const pid_t stand_in = getpid();
  const pid_t worker = fork();
  if (worker < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start the agent");
  }
  if (worker > 0) {
    return static_cast<ExitStatus>(stand_in_for(worker, launcher, signals));
  }
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != stand_in) {
    return ExitStatus::interrupted;
  }
  return static_cast<ExitStatus>(supervise_rank(arguments[0], arm, signals));
}

}  // namespace cuperturb
